# How values pass through the calls of Python and its libraries. js.yml explains the lists.
flows:
  "{list,tuple,set,frozenset,iter,collections.deque}": ["0.#each -> result.#each"]
  "{sorted,reversed}": ["0.#each -> result.#each"]
  "{dict,collections.OrderedDict}": ["0 -> result"]
  collections.defaultdict: ["1 -> result"]
  "{copy.copy,copy.deepcopy,json.loads,json.load,yaml.safe_load,dataclasses.asdict}": ["0 -> result"]
  "{json.dumps,codecs.encode,codecs.decode}": ["0 ~> result"]
  functools.partial: ["0 -> result"]
  open: ["0 ~> result"]
  typing.cast: ["1 -> result"]
  next: ["0.#each -> result", "1 -> result"]
  filter: ["1.#each -> result.#each", "1.#each -> 0(0)"]
  map: ["1.#each -> 0(0)", "2.#each -> 0(1)", "0() -> result.#each"]
  zip: ["0.#each -> result.#each.0", "1.#each -> result.#each.1", "2.#each -> result.#each.2"]
  enumerate: ["0.#each -> result.#each.1"]
  getattr: ["0.[1] -> result", "2 -> result"]
  setattr: ["2 => 0.[1]"]
  functools.reduce: ["result -> 0(0)", "1.#each -> 0(1)", "0() -> result", "2 -> result"]
  asyncio.gather: ["args -> result.#each"]
  "asyncio.{run,create_task,wait_for,ensure_future}": ["0 -> result"]
  "*.{add_task,submit,to_thread,run_in_threadpool}": ["1 -> 0(0)", "2 -> 0(1)", "3 -> 0(2)", "0() -> result"]
  "*.run_in_executor": ["2 -> 1(0)", "3 -> 1(1)", "4 -> 1(2)", "1() -> result"]
  "re.{sub,subn}": ["2, 1, 1?() ~> result", "2 ~> 1(0)"]
  "re.{match,search,fullmatch,findall,finditer,split}": ["1 ~> result"]
  "configparser.{,Raw}ConfigParser().set": ["2 => this.[0].[1]"]
  "configparser.{,Raw}ConfigParser().get": ["this.[0].[1] -> result"]
  os.path.join: ["args ~> result"]
  "os.path.split": ["0 ~> result"]

  "*.{append,appendleft,add,put,put_nowait,write}": ["args -> this.*"]
  "*.insert": ["1 -> this.*"]
  "*.extend": ["0.#each -> this.*"]
  "*.update": ["args -> this"]
  "*.set": ["1 => this.[0]"]
  "*.setdefault": ["this.[0] -> result", "1 -> this.[0]", "1 -> result"]
  "*.{get,getlist,getall,get_all}": ["this.<0> -> result", "1 -> result"]
  "*.{pop,popleft,get_nowait}": ["this.* -> result", "1 -> result"]
  "*.values": ["this.* -> result.#each"]
  "*.keys": ["this.#keys -> result.#each"]
  "*.items": ["this.#keys -> result.#each.0", "this.* -> result.#each.1"]
  "*.{copy,dict,model_dump}": ["this -> result"]
  "*.join": ["0.#each, this, 0.#each ~> result"]
  "*.{format,format_map,substitute,safe_substitute,ljust,rjust,center}": ["this, args ~> result"]
  "*.{joinpath,with_name,with_suffix}": ["this, args ~> result"]
  "*.replace": ["this, 1 ~> result"]
  "*.{strip,lstrip,rstrip,lower,upper,title,capitalize,casefold,swapcase,zfill,expandtabs}": ["this ~> result"]
  "*.{split,rsplit,splitlines,partition,rpartition,removeprefix,removesuffix,encode,decode}": ["this ~> result"]
  "*.{resolve,absolute,as_posix,geturl,getvalue,group,groups}": ["this ~> result"]
  "*.{startswith,endswith,count,index,isdigit,isalnum,isalpha}": []

listMethods: { append: appends, insert: inserts, pop: takesLast, popleft: takesFirst, clear: empties }

reorders: ["*.{pop,popleft,insert,appendleft,remove,sort,reverse,rotate}"]

lookUps:
  - "{subprocess.*,os.popen,urllib.request.urlopen,*.make_password}"
  - "{jwt.decode,*.decrypt,*.unsign,*.signing.loads,itsdangerous.*.loads}"
  - "*.{jsonify,JsonResponse,redirect,construct_event}"
# So does every method of these, since a project names those of its Django managers as it likes.
stores: ["*.{objects,_default_manager}"]
lookUpVerbs: >-
  find get fetch read list search lookup query select retrieve count exists stat create insert
  upsert save delete remove exec execute run send upload bulk aget acreate filter exclude where
  order annotate aggregate scalar scalars table collection eq limit all one first last latest offset
  raw glob post put patch request head login authenticate authorize verify sign hash encrypt
  generate

imports: []

settings: [os.environ, os.getenv(), decouple.config(), "environ.Env()*"]

validated: [cleaned_data, validated_data]

routePaths: ["{flask,quart}.request.path"]

stashes: [request.state, g]

tests:
  parsesObject: ["{json,orjson,ujson,bson.json_util}.loads"]
  length: [len]
  startsWith: ["*.startswith"]
  endsWith: ["*.endswith"]
  hasKey: [hasattr]
  search: ["*.search"]
  matchStart: ["*.match"]
  matchWhole: ["*.fullmatch"]
  regex: [re.compile]
  takesPatternFirst: ["re.{search,match,fullmatch}"]
  some: [any]
  every: [all]
  filter: [filter]
  isPlainText: ["*.{isdigit,isalnum,isalpha,isnumeric,isdecimal,isidentifier}"]
  isInstance: [isinstance]
  isAbsolute: [os.path.isabs, "*.is_absolute"]
  isInside: ["*.{is_relative_to,relative_to}"]
  throws: [int, float, uuid.UUID, "*.relative_to", "ipaddress.{ip_address,IPv4Address}"]
  resolvesPath: ["*.{resolve,realpath,normpath,abspath,relpath}"]
  namesPath: ["*.{basename,commonpath,secure_filename}"]
  restartsPath: [os.path.join, "*.joinpath"]
  keepsText: ["*.{lower,upper,strip}", str]
  resolvesUrl: [urllib.parse.urljoin]
  replacesAll: ["*.replace"]
  bindsFirst: [functools.partial]
  substitutes: ["*.sub"]
