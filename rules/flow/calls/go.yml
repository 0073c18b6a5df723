# How values pass through the calls of Go's libraries. js.yml explains the lists.
flows:
  "fmt.{Sprint,Sprintln,Sprintf,Errorf}": ["args ~> result"]
  "fmt.{Fprint,Fprintln,Fprintf}": ["1, args ~> 0.*"]
  "fmt.{Sscan,Sscanf}": ["0 ~> 1", "0 ~> 2"]
  "sqlx.{In,Named}": ["0 ~> result"]
  "*.Rebind": ["0 ~> result"]
  errors.New: ["0 ~> result"]
  cmp.Or: ["args -> result"]
  copy: ["1 -> 0"]
  "{slices,maps}.Clone": ["0 -> result"]
  "{strings,bytes}.Join": ["0.*, 1, 0.* ~> result"]
  "{strings,bytes}.{Replace,ReplaceAll}": ["0, 2 ~> result"]
  "{strings,bytes}.{Trim*,To*,Title,Repeat,Split*,Fields,Cut*,Clone,NewReader,NewBuffer,NewBufferString}": ["0 ~> result"]
  "{path,path/filepath}.Join": ["args ~> result"]
  "{path,path/filepath}.{Clean,Dir,Base,Ext,Abs,Split,FromSlash,ToSlash,EvalSymlinks}": ["0 ~> result"]
  path/filepath.Rel: ["1 ~> result"]
  "net/url.{Parse,ParseRequestURI,ParseQuery}": ["0 ~> result"]
  net/url.JoinPath: ["0 ~> result"]
  "net.{JoinHostPort,SplitHostPort}": ["0 ~> result"]
  "{io,io/ioutil}.{ReadAll,LimitReader,NopCloser,TeeReader}": ["0 -> result"]
  net/http.MaxBytesReader: ["1 -> result"]
  "{bufio.{NewReader,NewScanner},encoding/{json,xml,csv,gob}.New{Decoder,Reader},yaml.NewDecoder}": ["0 ~> result"]
  "io.{Copy,CopyN}": ["1 ~> 0.*"]
  io.WriteString: ["1 ~> 0.*"]
  io.ReadFull: ["0 ~> 1"]
  "*.Unmarshal": ["0 ~> 1"]
  "*.{Marshal,MarshalIndent}": ["0 ~> result"]
  "{goldmark.Convert,goldmark.*.Convert}": ["0 ~> 1.*"]
  "text/template.*.{Execute,ExecuteTemplate}": ["1, 2 ~> 0.*"]
  "render.{DecodeJSON,Decode,Bind}": ["0.Body ~> 1"]
  "{schema.NewDecoder(),schema.Decoder()}.Decode": ["1 ~> 0"]
  # `bound` stands for the parts of a request that a framework reads into a struct.
  "{$gin,$echo}.{Bind*,ShouldBind*,MustBindWith}": ["this.bound ~> 0"]
  "$fiber.{BodyParser,QueryParser,ParamsParser,ReqHeaderParser}": ["this.bound ~> 0"]
  "$fiber.Bind().{Body,JSON,Form,Query,URI,All}": ["this.bound ~> 0"]
  "regexp.*.{ReplaceAll,ReplaceAllString,ReplaceAllLiteralString}": ["0, 1 ~> result"]
  "regexp.*.{Find,FindString,FindStringSubmatch,FindAllString,FindAllStringSubmatch,Split}": ["0 ~> result"]
  "strings.{NewReplacer(),Replacer()}.Replace": ["0 ~> result"]
  "{net/url.Values(),net/http.Header()}.{Set,Add}": ["1 -> this.[0]"]
  "{sync.Map().Store,container/list.*.PushBack}": ["args -> this.*"]
  "sync.Map().Load": ["this.* -> result"]

  "*.Error": ["this ~> result"]
  "*.Decode": ["this ~> 0"]
  "*.Read": ["this ~> 0"]
  "*.{Write,WriteString,WriteByte,WriteRune,ReadFrom}": ["0 -> this.*"]
  "{strings.Builder(),bytes.Buffer()}.{String,Bytes}": ["this.*, this.* ~> result"]

listMethods: { WriteString: appends, WriteByte: appends, WriteRune: appends, String: joins, Reset: empties }

reorders: []

lookUps:
  - "{os.*,os/exec.*,net/http.{Get,Post,PostForm,Head},bcrypt.*,jwt.Parse*,context.With*}"
lookUpVerbs: >-
  Find First Get Fetch Read List Search Lookup Load Query Select Count Exists Stat Create Insert Upsert Update Save Delete Remove
  Exec Execute Run Output Send Do Upload Where Order Limit Offset Raw Scan Login Authenticate Authorize Verify Sign Hash Encrypt
  Decrypt Generate

imports: []

settings: [os.Getenv()]

validated: []

routePaths: []

stashes: []

tests:
  # Functions that take as their first argument what other languages call a method on.
  takesSubjectFirst: ["{strings,bytes,slices}.{HasPrefix,HasSuffix,Contains*,EqualFold,ReplaceAll}"]
  takesPatternFirst: ["regexp.{Match,MatchString}"]
  length: [len]
  equals: [strings.EqualFold]
  startsWith: [strings.HasPrefix]
  endsWith: [strings.HasSuffix]
  contains: ["{strings,bytes,slices}.Contains", strings.ContainsRune]
  containsAny: [strings.ContainsAny]
  search: ["*.{MatchString,Match}"]
  regex: ["regexp.{MustCompile,Compile}"]
  isAbsolute: ["{path,path/filepath}.IsAbs"]
  # For a call that returns an error: it gives none only for a harmless value.
  throws: ["strconv.{Atoi,ParseInt,ParseUint,ParseFloat}", uuid.Parse, net/netip.ParseAddr]
  makesError: ["errors.*", fmt.Errorf, "*.{NewHTTPError,NewError,Errorf}", status.Error]
  resolvesPath: ["{path,path/filepath}.{Clean,Join,Abs,Rel,EvalSymlinks}"]
  shortensPath: ["{path,path/filepath}.Clean"]
  namesPath: ["{path,path/filepath}.Base"]
  keepsText: ["strings.{ToLower,ToUpper,TrimSpace}"]
  replacesAll: [strings.ReplaceAll]
