# What the flow analysis knows about Go libraries. js.yml explains the names and the lists.
#
# The standard library goes by its paths (`os/exec.Command`), and any other package by its usual name (`gin.Context`). An
# instance of a type is `Type()`, and `$1` is a call's second result.

# The types whose instances go by a root with `$`, wherever they are declared.
roles:
  $request: [net/http.Request]
  $response: [net/http.ResponseWriter, gin.ResponseWriter]
  $gin: [gin.Context]
  $echo: [echo.Context]
  $fiber: [fiber.Ctx]
  $upload: [mime/multipart.FileHeader]
  $entry: [archive/zip.File, archive/tar.Header]

untrusted:
  request data:
    - "{$request,$gin.Request,$echo.Request()}.{URL,Header,Body,Form,PostForm,MultipartForm,RequestURI,Host,Trailer}"
    - "{$request,$gin.Request,$echo.Request()}.{FormValue,PostFormValue,FormFile,PathValue,Cookie,Cookies,Referer,UserAgent,BasicAuth,MultipartReader}()"
    - $gin.{,Default,Get}{Query,PostForm}{,Array,Map}()
    - $gin.{Param,GetHeader,Cookie,FormFile,MultipartForm,GetRawData}()
    - $gin.Params
    - $echo.{Param,ParamValues,QueryParam,QueryParams,QueryString,FormValue,FormParams,FormFile,MultipartForm,Cookie,Cookies}()
    - $fiber.{Query,Queries,Params,AllParams,FormValue,FormFile,MultipartForm,Body,BodyRaw,Cookies,Get,GetReqHeaders,OriginalURL,Path,Hostname}()
    - "{$gin,$echo,$fiber}.bound"
    - "{chi.URLParam,chi.URLParamFromCtx,mux.Vars,httprouter.Params().ByName}()"
    - $upload.{Filename,Open()}
    - events.APIGateway{Proxy,V2HTTP}Request().{Body,Headers,QueryStringParameters,PathParameters}
  a socket's message: ["websocket.Conn().ReadMessage().$1", "websocket.Upgrader().Upgrade().ReadMessage().$1"]
  the name of an archive's entry:
    - $entry.{Name,Linkname}
    - archive/zip.{OpenReader(),NewReader(),Reader(),ReadCloser()}.File.*.Name
    - archive/tar.{NewReader(),Reader()}.Next().{Name,Linkname}

ownAddress:
  - "{$request,$gin.Request,$echo.Request()}.{RequestURI,Host,URL.Path,URL.String(),URL.RequestURI(),URL.EscapedPath()}"
  - $fiber.{OriginalURL,Path,Hostname}()

notUntrusted: ["*.{FormFile().$1,FormFile()}.Size"]

objects: {}

model:
  - "*.{CreateChatCompletion,CreateChatCompletionStream,CreateCompletion}"
  - "*.{Chat.Completions,Responses,Messages}.{New,NewStreaming}"
  - "*.{GenerateContent,GenerateContentStream,GenerateFromSinglePrompt}"

fetchers: ["net/http.{Post,NewRequest}"]

constants: ["os.PathSeparator", "path/filepath.Separator", "runtime.{GOOS,GOARCH}", "net/http.{Method,Status}*"]

cleaners:
  all:
    - "{len,cap,int,int16,int32,int64,uint,uint16,uint32,uint64,float32,float64,math.*,os.TempDir,os.Getpid,net/http.StatusText}"
    - strconv.{Itoa,Atoi,Parse*,Format*}
    - "{time.*,uuid.*,net.ParseIP,net/netip.ParseAddr,encoding/hex.EncodeToString,crypto/*.Sum*}"
    - "*.{Unix,UnixNano,UnixMilli,Len}"
    - strings.{Count,Index,LastIndex}
  html:
    - "{html.EscapeString,{html,text}/template.{HTML,JS}EscapeString,net/url.{Query,Path}Escape}"
    - "*.{Sanitize,SanitizeBytes,SanitizeHTML,EscapeHTML,sanitizeHTML,escapeHTML}"
    # It escapes `<` unless it is told not to.
    - encoding/json.{Marshal,MarshalIndent}
  shell: ["{shellescape,shellquote}.{Quote,QuoteCommand,Join}"]
  sql: ["*.{QuoteIdentifier,QuoteLiteral,quoteIdentifier,QuoteTo}", "pgx.Identifier().Sanitize", "*.{ToSql,ToSQL}"]
  ldap: ["ldap.{EscapeFilter,EscapeDN}"]
  path:
    [
      "{path,path/filepath}.{Base,Ext}",
      "*.SecureJoin",
      "path/filepath.Localize",
      "net/url.{Query,Path}Escape",
      "*.FileInfo().Name",
    ]
  host: ["net/url.{Query,Path}Escape", "net/url.Values().Encode"]
  redirect: ["*.AuthCodeURL", "net/url.{Query,Path}Escape", "net/url.Values().Encode"]

cleanParts: {}

checks:
  all: ["strconv.{Atoi,ParseInt,ParseUint,ParseFloat}", uuid.Parse, net.ParseIP, net/netip.ParseAddr]
  path: [path/filepath.IsLocal, io/fs.ValidPath]

passes:
  - "{min,max,net/url.{Query,Path}{Une,E}scape,html.UnescapeString,strconv.{Quote,Unquote}}"
  - "encoding/{base64.*.{EncodeToString,DecodeString},hex.DecodeString}"
  - "{blackfriday.Run,markdown.ToHTML}"
  - html/template.{HTML,JS,URL,HTMLAttr}

reopens:
  html: [blackfriday.Run, markdown.ToHTML, html.UnescapeString, "net/url.*Unescape"]
  path: ["net/url.*Unescape"]
