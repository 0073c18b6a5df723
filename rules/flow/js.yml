# What the flow analysis knows about JavaScript libraries.
#
# A name is dotted and has its imports and aliases resolved: `child_process.exec`. A call adds `()`. A leading `*.` stands for
# any owner or none, another `*` for any text, and `{a,b}` for each alternative. A root with `$` is a parameter that a
# framework fills: $request, $response, $context (Hono, Koa, page props), $message (an event) or $input (all of it is input).
# Others are $hapi (its request), $procedure (tRPC's options), $route (Angular's and Vue's), $peer (a server's socket), $packet
# (what the peer sends) and $entry (an archive's).

# Values from outside, with every part of them, under the words that a finding uses for them.
untrusted:
  request data:
    - $input
    - "{$request,$context.req,$context.request,$context.req.raw,Astro.request}.{query,body,params,headers,cookies,signedCookies,payload,url,originalUrl,path,nextUrl,file,files,hostname,rawBody}"
    - "{$request,$context.req,$context.request,$context.req.raw,Astro.request}.{json,text,formData,arrayBuffer,blob,get,header,param,query,queries,parseBody,valid,on,file}()"
    - "{$context,Astro}.{query,params,searchParams,url,cookies,headers,body,path,queryStringParameters,pathParameters}"
    - "{$request,$context.req,$context.request}.{rawHeaders,trailers,baseUrl,host,subdomains,href,URL,querystring,search,raw.url,raw.headers}"
    - "$request.{read,parts,files,getQuery,getPath,getUrl,href}()"
    - $context.{querystring,search,href,URL,originalUrl,rawPath,rawQueryString,multiValueQueryStringParameters,multiValueHeaders}
    - $hapi.{query,params,payload,headers,state,path,url,info.referrer}
    - $procedure.{input,parsedInput}
    - $peer.handshake.{query,auth,headers}
    - "{h3.,}{getRequestHeaders,getHeaders,parseCookies,readMultipartFormData}()"
    - h3.getCookie()
    - next/headers.{headers,cookies}()
    - hono/cookie.getCookie()
    - "{h3.,}{getQuery,readBody,readRawBody,readFormData,getRouterParam,getRouterParams,getHeader,getRequestHeader}()"
  the page's URL:
    - "{location,document.location}.{href,search,hash,pathname,toString()}"
    - document.{URL,documentURI,baseURI,referrer}
    - "{next/navigation,react-router,react-router-dom}.{useSearchParams,useParams}()"
    - next/router.useRouter().query
    - "{vue-router.,}useRoute().{query,params,hash}"
    - "{$app/stores.page,$app/state.page,$page}.{params,url.searchParams,url.hash}"
    - "{$app/stores.page,$app/state.page,$page}.url.search"
    - "{@remix-run/react,@solidjs/router,wouter}.{useSearchParams,useParams}()"
    - "{react-router,react-router-dom,@remix-run/react}.useLocation().{search,hash}"
    - next/router.{query,useRouter().asPath}
    - "{$route,$route.snapshot,@angular/core.inject().snapshot}.{params,queryParams,paramMap,queryParamMap,fragment}"
    - "@angular/core.inject().{queryParams,paramMap,queryParamMap,fragment}"
    - $route.{query,hash}
  # `window.` is dropped from every name.
  the window's name: [name]
  a message event:
    - $message.data
  a socket's message: [$packet]
  the name of an archive's entry:
    - $entry.{path,name,linkname,linkpath}
    - adm-zip().getEntries().*.entryName
    - "*.Open.{file,buffer,url,s3}().files.*.path"

# Parts of those that name the server's or the page's own origin, and so cannot send a request or a visitor elsewhere.
ownAddress:
  - "{$request,$context.req,$context.request}.{headers.get,get,header}(x-forwarded-{host,proto})"
  - "{$request,$context.req,$context.request}.headers.x-forwarded-{host,proto}"
  - "{$request,$context,$context.req,$context.request,Astro,Astro.request}.{url,originalUrl,path,nextUrl,hostname}"
  - "{$request,$context.req,$context.request}.{headers.host,headers.get(host),get(host)}"
  - "{location,document.location}.{href,pathname,toString()}"
  - "{$request,$context,$context.req,$context.request}.{baseUrl,host,href,URL,rawPath,raw.url,getPath(),getUrl(),href()}"
  - $hapi.{path,url,headers.host}
  - document.{URL,documentURI,baseURI}
  - next/router.useRouter().asPath
  # Next.js leaves a segment of the path encoded, and routers match a language against their list.
  - next/navigation.useParams()
  - "*.{params,useParams()}.{locale,lang,lng}"

# Parts of those that the server makes itself.
notUntrusted:
  - $request.{file,files,files.*}.{path,filepath,tempFilePath,destination,filename,location,newFilename}
  - $context.request.{file,files,files.*}.{path,filepath,newFilename}

# Those of the values from outside that are objects, whose keys the sender chooses. A `nested` one can hold objects, a `flat` one
# only text. A `query` can hold lists or objects, but is no record to store.
objects:
  nested:
    - "{$request,$context.request}.{body,payload}"
    - "{$request,$context.req,$context.request,$context.req.raw,Astro.request}.json()"
    - "{$hapi.payload,h3.readBody(),readBody(),$packet}"
  flat: ["{$request,$context.req,$context.request,Astro.request}.{formData,parseBody}()"]
  query: [$request.query]

# Calls whose result, and whatever they hand to a callback, is a model's output.
model:
  - "*.{chat.completions,responses}.{create,parse,stream,runTools}"
  - "*.completions.create"
  - "{@anthropic-ai/*,*.anthropic,*.claude,*.client,*.beta}.messages.{create,stream,parse}"
  - "*.{createChatCompletion,createCompletion,generateContent,generateContentStream,sendMessageStream,chatCompletion,chatCompletionStream,textGeneration}"
  - "@google/*.sendMessage"
  - "@mistralai/*.{complete,stream}"
  - "{ai,ai/*,@ai-sdk/*}.{generateText,streamText,generateObject,streamObject,useChat,useCompletion,useAssistant,experimental_useObject,useObject,readStreamableValue,tool,Chat}"
  - "{@langchain/*,langchain*}.{invoke,stream,batch,call,predict,run}"
  - "*.{llm,model,chain,agent,chatModel}.{invoke,stream,predict}"
  - "{ollama*,*.ollama,cohere-ai*}.{chat,generate,chatStream}"
  - "*.AI.run"
  - "{@modelcontextprotocol/*,@langchain/*,langchain,@openai/agents,@anthropic-ai/*}.{tool,registerTool,DynamicStructuredTool,DynamicTool,betaZodTool}"

# Calls that fetch a URL. When it is a chat or completion route, the answer is a model's output.
fetchers:
  - "{fetch,node-fetch,$fetch,ofetch.ofetch,useFetch,EventSource,WebSocket,@microsoft/fetch-event-source.fetchEventSource}"
  - "{axios,ky,got}"
  - "{*,$}.{post,ajax}"
  - "{axios,ky,got,$}*.get"

# Values that are fixed when the program is built or started.
constants:
  - "{__dirname,__filename,NaN,Infinity,$number}"
  - import.meta
  - process.{execPath,pid,platform,arch,version}
  - process.env.{NODE_ENV,NEXT_PUBLIC_*,REACT_APP_*,EXPO_PUBLIC_*}
  - path.{sep,delimiter}
  - os.EOL
  - Math

# Calls whose result is safe for one kind of sink, or for all.
cleaners:
  all:
    - "{Number,parseInt,parseFloat,BigInt,Boolean,Date,Date.now,Date.parse,performance.now,Math.*,Number.*,isNaN,process.cwd}"
    - "*.{toFixed,toPrecision,getTime,getFullYear,getMonth,getDate,getDay,getHours,getMinutes,getSeconds,toISOString,toDateString,toUTCString,toLocaleDateString,toLocaleTimeString}"
    - "*.{indexOf,lastIndexOf,findIndex,includes,startsWith,endsWith,test,has,some,every,charCodeAt,localeCompare}"
    - "{Intl.NumberFormat,Intl.DateTimeFormat,Intl.RelativeTimeFormat}().format"
    - "*.{randomUUID,randomBytes,randomInt,digest}"
    - "{uuid.v*,nanoid.nanoid,*.useId,os.tmpdir,require.resolve,URL.createObjectURL}"
  html:
    - "{dompurify,isomorphic-dompurify,sanitize-html,xss,insane,escape-html,html-escaper.escape,escape-goat.htmlEscape,serialize-javascript,htmlescape,lodash.escape,lodash/escape,_.escape}"
    - "{dompurify,isomorphic-dompurify,DOMPurify}*.sanitize"
    - "*.{sanitize,sanitise,purify,filterXSS,escapeExpression,esc}"
    - "*.{escape,sanitize,sanitise,encode,purify,clean}{Html,HTML,Xml,XML,Attr,Attribute,Svg,SVG,Markup}*"
    - "*Policy.createHTML"
    - "*.{html,HTML,xml}{Escape,Encode}"
    - "{he,entities,html-entities,validator,lodash-es,underscore}.{encode,escape}"
    - "{encodeURIComponent,encodeURI}"
    - "*.{codeToHtml,renderToString,renderToStaticMarkup}"
    - "{highlight.js*,hljs,prismjs,Prism}.{highlight,highlightAuto}"
    - "{sugar-high.highlight,micromark.micromark,hono/html.html,lit.html,lit-html.html,common-tags.safeHtml}"
  shell:
    - "{shell-quote.quote,shell-escape,shescape*.quote,shescape*.escape,shlex.quote}"
    - "*.{shellQuote,shellEscape,escapeShellArg,quoteShellArg,escapeShell}"
  sql:
    - "*.{escapeId,escapeIdentifier,escapeLiteral,quoteIdent,quoteIdentifier,quoteTable,escape,sql}"
    - "{pg-format,mysql.format,mysql2*.format,sqlstring.format}"
    - pg-format.{ident,literal}
    - pg-promise*.as.{name,value,text,number,csv,format}
    - "*.sql.{identifier,ref,id,table}"
  xpath: ["*.{escapeXPath,escapeXpath,xpathEscape,xpathLiteral}*"]
  ldap:
    - "{ldap-escape.*,ldapts.escapeFilter,ldapts.Filter.escape,*.escapeFilter,*.escapeFilterValue,*.escapeLdap*,*.escapeLDAP*,*.ldapEscape}"
    - "{ldapjs,ldapts,ldap-filter,@ldapjs/filter}*.{escape,EqualityFilter,SubstringFilter,AndFilter,OrFilter}"
  path:
    - "*.{basename,extname,sanitizeFilename,sanitizeFileName,safeJoin,slugify}"
    - "{sanitize-filename,filenamify,slugify,encodeURIComponent}"
  host: [encodeURIComponent, URLSearchParams().toString]
  redirect: [encodeURIComponent, URLSearchParams().toString, "*.safeRedirect"]

# Properties that are safe, whatever they belong to.
cleanParts:
  path: ["path.parse().{base,name,ext}"]

# Calls that, when true, show their argument to be safe.
checks:
  all:
    - "{Number.isInteger,Number.isSafeInteger,Number.isFinite,isFinite,uuid.validate}"
    - validator.{isInt,isNumeric,isUUID,isAlphanumeric,isAlpha,isIn,isMongoId,isSlug,isHexadecimal,isFloat,isPort,isIP}
    - net.{isIP,isIPv4,isIPv6}

# Calls whose result is as safe, or as unsafe, as their arguments.
passes:
  - "{String,String.raw,Array,Array.of,Array.from,Set,Map,URL,url.URL,URLSearchParams,structuredClone,Uint8Array,Blob}"
  - "{decodeURIComponent,decodeURI,encodeURI,encodeURIComponent,unescape,escape,atob,btoa}"
  - "{JSON.parse,JSON.stringify,Buffer.from,Buffer.concat,Buffer.alloc,TextDecoder().decode,TextEncoder().encode,util.format}"
  - Object.{assign,freeze,fromEntries}
  - Promise.{resolve,all}
  - "{path,path.posix,path.win32,path/posix}.{join,resolve,normalize,dirname,relative,parse,format,basename,extname}"
  - fs.{realpath,realpathSync}
  - url.{parse,resolve,format,fileURLToPath,pathToFileURL}
  - "{querystring,qs}.{parse,unescape}"
  - "{vue.,}{ref,shallowRef,reactive,unref}"
  - "{$state,$state.raw,$derived}"
  - "*.{t,$t,_,__,gettext}"
  - "{dedent,ts-dedent.dedent,common-tags.stripIndent,common-tags.oneLine,common-tags.html}"
  - "{marked,marked.marked,marked.parse,marked.marked.parse,marked.marked.parseInline,marked.parseInline,marked.Marked().parse,snarkdown}"
  - "{markdown-it*.render,markdown-it*.renderInline,*.makeHtml,he.decode,*.unescape}"

# Those of the calls above that undo the cleaning of their argument.
reopens:
  html: ["marked*", snarkdown, "*.makeHtml", he.decode, "*.unescape", decodeURIComponent, decodeURI]
  path: [decodeURIComponent, decodeURI, unescape]
