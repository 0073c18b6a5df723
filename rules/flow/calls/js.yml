# How values pass through the calls of JavaScript and its libraries. ../js.yml explains the names.
#
# A flow is `FROM -> TO` for a value that stays as it is, `FROM => TO` where it also replaces what
# was there, and `FROM, FROM ~> TO` for text that is made of these pieces in this order.
# Each end starts with `this`, `result`, `args` or an argument's position. For a function at that
# place, `()` is its result, `?()` the same only if it is a function, and `(1)` its second parameter.
# On the left, `(0)` stands for what that parameter, or that part of the result, is called with.
# Keys follow after dots: `*` is any item, `#each` what a loop is given, `#keys` the keys, `[0]` the
# key that the first argument names, and `<0>` that key as a getter reads it.
# The first entry that names a call holds.
flows:
  Object.keys: ["0.#keys -> result.#each"]
  Object.values: ["0.* -> result.#each"]
  Object.entries: ["0.#keys -> result.#each.0", "0.* -> result.#each.1"]
  Object.fromEntries: ["0.#each.0 -> result.#keys", "0.#each.1 -> result.*", "0 -> result"]
  Object.assign: ["args -> result", "1 -> 0", "2 -> 0", "3 -> 0"]
  Reflect.get: ["0.[1] -> result"]
  Reflect.set: ["2 => 0.[1]"]
  "{Object.freeze,Object.create,structuredClone,JSON.parse,Promise.resolve,Promise.all}": ["0 -> result"]
  "{Promise.race,Promise.any}": ["0.#each -> result"]
  Promise.allSettled: ["0.#each -> result.#each.value"]
  Promise: ["0(0) -> result"]
  JSON.stringify: ["0 ~> result"]
  Array.from: ["0.#each -> 1(0)", "1() -> result.#each", "0.#each -> result.#each"]
  Array.of: ["args -> result.#each"]
  Set: ["0.#each -> result.#each"]
  Map: ["0.#each.0 -> result.#keys", "0.#each.1 -> result.*", "0.#each -> result.#each"]
  Error: ["0 ~> result"]
  "{Buffer.from,TextDecoder().decode,TextEncoder().encode}": ["0 ~> result"]
  "{path,path.posix,path.win32,path/posix}.join": ["args ~> result"]
  "{lodash,lodash-es,_}.{clone,cloneDeep}": ["0 -> result"]
  "{lodash,lodash-es,_}.get": ["0.* -> result", "2 -> result"]
  "{setTimeout,setInterval}": ["2 -> 0(0)", "3 -> 0(1)"]
  "{setImmediate,process.nextTick}": ["1 -> 0(0)", "2 -> 0(1)"]

  "*.{useState,createSignal}": ["0 -> result.0", "0?() -> result.0", "result.1(0) -> result.0"]
  "*.useReducer": ["1 -> result.0", "0() -> result.0", "result.0 -> 0(0)", "result.1(0) -> 0(1)"]
  "*.useRef": ["0 -> result.current"]
  "{*.useMemo,*.createMemo,$derived.by}": ["0() -> result"]
  # A template reads a ref without its `.value`.
  "{vue.,}{ref,shallowRef}": ["0 -> result.value", "0 -> result"]
  "*.computed": ["0() -> result.value", "0() -> result"]
  "*.{useCallback,debounce,throttle,memo,forwardRef,memoize,promisify,defineComponent}": ["0 -> result"]
  "{react.cache,next/cache.unstable_cache}": ["0 -> result"]

  "*.{push,unshift,add,enqueue}": ["args -> this.*", "this -> result"]
  "*.splice": ["args -> this.*", "this.#each -> result.#each"]
  "*.fill": ["0 -> this.*", "0 -> result.#each", "this -> result"]
  "*.set": ["1 => this.[0]", "0 -> this.#keys", "0 -> this.#each.0", "1 -> this.#each.1", "this -> result"]
  "*.append": ["1 -> this.[0]", "0 -> this.*", "this -> result"]
  "*.{get,getAll}": ["this.<0> -> result"]
  "*.at": ["this.[0] -> result"]
  "*.{pop,shift,dequeue}": ["this.#each -> result"]
  "*.{find,findLast}": ["this.#each -> result", "this.#each -> 0(0)"]
  "*.{filter,sort,toSorted}": ["this.#each -> result.#each", "this.#each -> 0(0)"]
  "*.{reverse,toReversed}": ["this.#each -> result.#each"]
  "*.flat": ["this.#each -> result.#each", "this.#each.#each -> result.#each"]
  "*.values": ["this.* -> result.#each"]
  "*.keys": ["this.#keys -> result.#each"]
  "*.entries": ["this.#keys -> result.#each.0", "this.* -> result.#each.1"]
  "*.next": ["this.#each -> result.value"]
  "*.map": ["this.#each -> 0(0)", "0() -> result.#each"]
  "*.flatMap": ["this.#each -> 0(0)", "0() -> result.#each", "0().#each -> result.#each"]
  "{Map,URLSearchParams,FormData}().forEach": ["this.* -> 0(0)", "this.#keys -> 0(1)"]
  "*.{forEach,some,every,findIndex}": ["this.* -> 0(0)"]
  "*.{reduce,reduceRight}": ["result -> 0(0)", "this.#each -> 0(1)", "0() -> result", "1 -> result"]
  "*.then": ["this -> 0(0)", "0() -> result"]
  "*.catch": ["this -> result", "0?() -> result"]
  "*.{finally,clone,valueOf,pipeThrough,bind}": ["this -> result"]
  "*.join": ["this.#each, 0, this.#each ~> result"]
  "*.{concat,padEnd}": ["this, args ~> result"]
  "*.padStart": ["1, this ~> result"]
  "*.{replace,replaceAll}": ["this, 1, 1?() ~> result", "this ~> 1(0)", "this ~> 1(1)"]
  "*.slice": ["this.#each -> result.#each", "this ~> result"]
  "*.{toString,trim,trimStart,trimEnd,toLowerCase,toUpperCase,toLocaleLowerCase,toLocaleUpperCase}": ["this ~> result"]
  "*.{substring,substr,split,charAt,repeat,match,matchAll}": ["this ~> result"]
  "*.{has,includes,indexOf,startsWith,endsWith,test,hasOwnProperty}": []

# Methods that are run on a list whose items are all known.
listMethods: { push: appends, unshift: prepends, shift: takesFirst, pop: takesLast }

# Methods after which a list's items may stand at other indexes.
reorders: ["*.{shift,unshift,splice,sort,reverse,copyWithin}"]

# Any other call into a library passes its arguments on. These give what a store, a service or a
# program holds, which the arguments only choose.
lookUps:
  - "*.{andWhere,orWhere,from,loadOne}"
  # What the server itself has signed or sealed.
  - "{*.jwtVerify,*.jwtDecrypt,*.decrypt,*.unseal*,*.unsign,*.constructEvent{,Async},next-auth/jwt.decode}"
  - "{axios,got,ky,node-fetch,cross-fetch,$fetch,ofetch*,superagent,execa*,glob*,fast-glob,fs.*}"
# So does a call whose name begins with one of these words.
lookUpVerbs: >-
  find get fetch read list search lookup query select retrieve count exists stat create insert update
  upsert save delete remove destroy exec execute run spawn send upload use where eq in table
  collection doc aggregate populate rpc all one many any first limit offset order returning prepare
  raw post put patch request head login authenticate authorize verify sign hash encrypt generate

# Calls that give a module.
imports: [require, import, "module.createRequire()"]

# What the operator sets. Another file that exports such a value exports a constant.
settings: [process.env, import.meta.env]

# The properties in which a form holds its fields once they are validated.
validated: []

# The request's path, which is a constant in a route that has no variable part.
routePaths: []

# Objects on which middleware leaves values for the handlers after it.
stashes: [res.locals, ctx.state, req]

# What conditions mean, and calls that they rest on.
tests:
  parsesObject: [JSON.parse, qs.parse]
  startsWith: ["*.startsWith"]
  endsWith: ["*.endsWith"]
  contains: ["*.{includes,has,hasOwnProperty}"]
  indexOf: ["*.indexOf"]
  hasKey: [Object.hasOwn, Object.prototype.hasOwnProperty.call]
  search: ["*.{test,exec,match}"]
  regex: [RegExp]
  some: ["*.{some,find}"]
  every: ["*.every"]
  filter: ["*.filter"]
  isNoNumber: [isNaN, Number.isNaN]
  isAbsolute: ["*.isAbsolute"]
  asserts: ["{assert,assert/strict}{,.ok}", "*.invariant", tiny-invariant, "*.invariantResponse"]
  resolvesPath: ["*.{resolve,realpath,realpathSync,normalize,relative}", "path*.join"]
  namesPath: ["*.basename"]
  keepsText: ["*.{toLowerCase,toUpperCase,trim,toString}", String, Number]
  resolvesUrl: [URL, url.URL, url.resolve]
  replacesMatches: ["*.replace"]
  replacesAll: ["*.replaceAll"]
  needsClosedType: ["*.toLocaleString"]
  binds: ["*.bind"]
  listens: ["*.{on,once,addEventListener,addListener,subscribe,pipe,done}"]
