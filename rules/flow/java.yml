# What the flow analysis knows about Java libraries. js.yml explains the names and the lists, and go.yml the roles.
#
# A class goes by its own name, with no package. `$parsed` is a parameter that Spring or JAX-RS fills from the request.

roles:
  $request:
    [
      "{,Http,MultipartHttp}ServletRequest",
      "{,Native}WebRequest",
      ServerRequest,
      ServerHttpRequest,
      UriInfo,
      ContainerRequestContext,
    ]
  $response: ["{,Http}ServletResponse"]
  $upload: [MultipartFile, Part, FileItem]
  $entry: ["{Zip,Jar,TarArchive,ZipArchive,Archive}Entry"]

untrusted:
  request data:
    - $parsed
    - $request.get{Parameter,Header}{,s,Names,Values,Map,String}()
    - $request.get{QueryString,Cookies,RequestURI,RequestURL,PathInfo,ServletPath,InputStream,Reader,Part,Parts,File,Files,Body,URI}()
    - $request.get{QueryParams,QueryParameters,PathParameters,EntityStream}()
    - $request.{queryParam,pathVariable,param,headers,body,bodyToMono}()
    - $upload.get{OriginalFilename,SubmittedFileName,InputStream,Bytes,String}()
  the name of an archive's entry: [$entry.getName(), "{Zip,Jar}InputStream().getNext{,Jar}Entry().getName()"]

ownAddress: ["$request.get{RequestURI,RequestURL,ServletPath}()"]

notUntrusted: []

objects: {}

model:
  - "*.{chat().completions(),responses(),messages()}.{create,createStreaming}"
  - "*.prompt()*.{call,stream}"
  - "*{ChatModel,ChatLanguageModel}().{call,chat,generate,stream}"
  - "*.{createChatCompletion,getChatCompletions,generateContent}"

fetchers: []

constants: ["File.{separator,separatorChar,pathSeparator}", "$request.getContextPath()"]

cleaners:
  all:
    - "{Integer,Long,Short,Double,Float,Boolean,Math,UUID,LocalDate,LocalDateTime,Instant}.*"
    - "{BigDecimal,BigInteger,Class.forName,System.{currentTimeMillis,nanoTime,lineSeparator},DigestUtils.*Hex,Hex.encodeHexString,HexFormat*.formatHex}"
    - "*.{length,size,hashCode,indexOf,lastIndexOf,ordinal,isEmpty,equals,getClass}"
  html:
    - "*.{htmlEscape,escapeHtml,escapeHtml4,escapeXml,escapeXml10,escapeXml11,sanitize,sanitizeHtml}"
    - "*.{encodeForHTML,encodeForHTMLAttribute,encodeForXML,encodeForURL,encodeForJavaScript}"
    - "{Encode.for*,Jsoup.clean,URLEncoder.encode,HtmlEscapers.htmlEscaper().escape}"
    - "*TemplateEngine().process"
  shell: ["*.{encodeForOS,escapeXSI}"]
  sql: ["*.{encodeForSQL,enquoteIdentifier,enquoteLiteral,quoteIdentifier,escapeIdentifier}"]
  ldap: ["*.{encodeForLDAP,encodeForDN,filterEncode,nameEncode}", Rdn.escapeValue, "{Equals,And,Or,Like}Filter*"]
  xpath: ["*.encodeForXPath"]
  path:
    [
      "{Path(),Paths.get(),Path.of()}*.getFileName",
      File().getName,
      "FilenameUtils.get{Name,BaseName,Extension}",
      "StringUtils.getFilename{,Extension}",
    ]
  host: [URLEncoder.encode, "UriUtils.encode*"]
  redirect: [URLEncoder.encode, "UriUtils.encode*"]

cleanParts: {}

checks:
  all: ["{Integer.parseInt,Long.parseLong,Double.parseDouble,UUID.fromString}", "StringUtils.is{Numeric,Alpha,Alphanumeric}"]

passes:
  - String.{trim,strip,toLowerCase,toUpperCase,valueOf}
  - "{URLDecoder.decode,URLEncoder.encode,HtmlUtils.htmlUnescape,StringEscapeUtils.unescapeHtml*}"
  - "{Base64.*{encode,decode}*,HtmlRenderer*.render}"

reopens:
  html: [URLDecoder.decode, HtmlUtils.htmlUnescape, "StringEscapeUtils.unescapeHtml*", "HtmlRenderer*.render"]
  path: [URLDecoder.decode]
