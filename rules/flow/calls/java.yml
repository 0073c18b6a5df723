# How values pass through the calls of Java's libraries. js.yml explains the lists, and go.yml the meanings that it adds.
flows:
  "{String,String.valueOf,String.copyValueOf,Objects.toString}": ["0 ~> result"]
  "{String.format,MessageFormat.format}": ["args ~> result"]
  String.join: ["1, 0, args ~> result"]
  "StringUtils.{trim*,strip*,lowerCase,upperCase,cleanPath,substring*,default*,join}": ["0 ~> result"]
  "{HashMap,LinkedHashMap,TreeMap}": ["0 -> result"]
  "{Arrays.{asList,stream,copyOf},{List,Set,Map}.copyOf,Collections.{list,unmodifiable*}}": ["0 -> result"]
  Collections.nCopies: ["1 -> result.*"]
  "Objects.requireNonNull": ["0 -> result"]
  "Objects.requireNonNullElse": ["args -> result"]
  "Optional.{of,ofNullable}": ["0 -> result.*"]
  "{File,Paths.get,Path.of}": ["args ~> result"]
  "{URL,URI,URI.create}": ["args ~> result"]
  "Uri{,Components}Builder.from{Path,HttpUrl,UriString,Uri}": ["0 ~> result"]
  "Uri{,Components}Builder*.{path,pathSegment,queryParam,query,fragment,build,buildAndExpand,encode,toUriString,toUri}":
    ["this ~> result"]
  "{InputStreamReader,BufferedReader,BufferedInputStream,ByteArrayInputStream,GZIPInputStream,StringReader,InputSource,StreamSource,Scanner}":
    ["0 ~> result"]
  "{IOUtils.{toString,toByteArray},StreamUtils.copyTo*,JSONObject,JsonParser.parseString}": ["0 ~> result"]
  "{ObjectMapper(),Gson()}.{readValue,readTree,writeValueAsString,fromJson,toJson}": ["0 ~> result"]
  "{ResponseEntity.ok,Response.ok,Mono.just}": ["0 -> result"]
  ResponseEntity: ["0 -> result"]
  "{ResponseEntity,Response}.*.{body,entity}": ["0 -> result"]
  "Response.*.{type,header,build}": ["this -> result"]
  "CompletableFuture.supplyAsync": ["0() -> result"]
  "{Matcher(),Pattern*.matcher()}.{group,replaceAll}": ["this ~> result"]
  "Pattern*.matcher": ["0 ~> result"]
  "{StringBuilder,StringBuffer,StringJoiner}().toString": ["this.*, this.* ~> result"]
  "{StringBuilder,StringBuffer}().{insert,replace}": ["args -> this.*", "this -> result"]

  "*.append": ["0 -> this.*", "this -> result"]
  "*.{add,addFirst,addLast,offer,push}": ["args -> this.*"]
  "*.{addAll,putAll}": ["0 -> this"]
  "*.put": ["1 => this.[0]", "0 -> this.#keys"]
  "*.{get,getFirst}": ["this.[0] -> result"]
  "*.getOrDefault": ["this.[0] -> result", "1 -> result"]
  "*.{orElseThrow,next,nextElement,poll,pop,peek,remove}": ["this.* -> result"]
  "*.orElse": ["this.* -> result", "0 -> result"]
  "*.orElseGet": ["this.* -> result", "0() -> result"]
  "*.keySet": ["this.#keys -> result.*"]
  "*.values": ["this.* -> result.*"]
  "*.entrySet": ["this.#keys -> result.*.key", "this.* -> result.*.value"]
  "{Entry(),Map.Entry()}.getKey": ["this.key -> result"]
  "{Entry(),Map.Entry()}.getValue": ["this.value -> result"]
  "*.{stream,iterator,toArray,toList,sorted,distinct,limit,skip,findFirst,findAny,subList,collect}": ["this.* -> result.*"]
  "*.filter": ["this.* -> result.*", "this.* -> 0(0)"]
  "*.map": ["this.* -> 0(0)", "0() -> result.*"]
  "*.{forEach,ifPresent}": ["this.* -> 0(0)", "this.* -> 0(1)"]
  "*.{concat,formatted,resolve,resolveSibling}": ["this, args ~> result"]
  "*.{replace,replaceAll,replaceFirst}": ["this, 1 ~> result"]
  "*.{toString,trim,strip,toLowerCase,toUpperCase,substring,split,getBytes,toCharArray,charAt,intern,repeat,lines,readLine,readAllBytes,nextLine}":
    ["this ~> result"]
  "*.{normalize,toAbsolutePath,toRealPath,toFile,toPath,toUri,toURI,toURL,getCanonicalPath,getCanonicalFile,getAbsolutePath,getAbsoluteFile}":
    ["this ~> result"]
  "*.{startsWith,endsWith,contains,containsKey,matches}": []

listMethods: { add: appends, append: appendsAndGivesItself, remove: takesFirst, clear: empties, toString: joins }

reorders: ["*.{remove,sort,addFirst,poll,pop,push}"]

lookUps:
  - "{Files.*,*.{parseClaimsJws,parseSignedClaims,getAttribute,getProperty,getenv}}"
lookUpVerbs: >-
  find get fetch read list search lookup load query select count exists create insert update save delete remove exec execute run
  send upload exchange post retrieve login authenticate authorize verify sign hash encrypt decrypt generate prepare

imports: []

settings: [System.getenv(), System.getProperty()]

validated: []

routePaths: []

stashes: []

tests:
  # A pattern's own method takes the text; a string's takes the pattern's text.
  makesMatcher: ["*.matcher"]
  takesPatternFirst: [Pattern.matches]
  takesPatternText: ["*.matches"]
  takesSubjectFirst: [Objects.equals, "StringUtils.{equals,contains,startsWith}"]
  runsReceiver: ["{Function,BiFunction,UnaryOperator,Supplier,Consumer,Callable,Runnable}().{apply,get,accept,call,run}"]
  character: ["*.charAt"]
  equals: ["*.{equals,equalsIgnoreCase,contentEquals}"]
  startsWith: ["*.startsWith"]
  endsWith: ["*.endsWith"]
  contains: ["*.{contains,containsKey}"]
  indexOf: ["*.indexOf"]
  search: ["*.find"]
  matchWhole: ["*.matches"]
  regex: [Pattern.compile]
  some: ["*.anyMatch"]
  filter: ["*.filter"]
  isAbsolute: ["*.isAbsolute"]
  asserts: ["{Assert.isTrue,Validate.isTrue,*.checkArgument}"]
  throws: ["{Integer.parseInt,Long.parseLong,Double.parseDouble,UUID.fromString}"]
  resolvesPath: ["*.{normalize,toRealPath,getCanonicalPath,getCanonicalFile}"]
  restartsPath: ["*.{resolve,resolveSibling}"]
  keepsText: ["*.{toLowerCase,toUpperCase,trim,strip}"]
  replacesAll: ["*.replace"]
  # Its pattern is a text.
  substitutes: ["*.replaceAll"]
