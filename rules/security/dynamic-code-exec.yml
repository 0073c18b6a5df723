id: dynamic-code-exec
severity: block
cwe: CWE-95
title: A value that is not constant is run as code
why: Whoever controls that value can do anything that the program can.
reports: >-
  A dynamic value in `eval`, `Function`, `vm.run*`, `vm.Script`, Python's `eval` and `exec` or `render_template_string`, and a
  timer that is given a built string; an untrusted value in jQuery's `globalEval`, in `compile`, or as the name of a Python
  module that is imported. In Go and Java, an untrusted value in a script engine, SpEL, `Class.forName` or a JNDI look-up.
leaves: >-
  Constant code, methods that only share the name (`model.eval()`, `redis.eval`, `page.$eval`), a local function so named, `ast.literal_eval`,
  comments and strings.
fix: >-
  Parse data as data, with `JSON.parse`, `ast.literal_eval` or a parser for the format. To choose behaviour, look the name up in a fixed table of
  functions. Give timers a function, and templates their values as variables. `Function` and `vm` are no safer than `eval`.
examples:
  - file: src/settings.js
    bad: |
      export const parse = (text) => eval(`(${text})`);
    good: |
      export const parse = (text) => JSON.parse(text);
danger: code
blocks: dynamic
sinks:
  js:
    - { call: [eval, "vm.{runInContext,runInNewContext,runInThisContext,compileFunction,Script,SourceTextModule}"] }
    - { call: [Function, "*.AsyncFunction"], arg: all }
    - {
        call: [setTimeout, setInterval],
        when: given-string,
        needs: "set(?:Timeout|Interval)\\b(?!\\(\\s*(?:async\\s*)?(?:\\(\\s*\\)\\s*=>|function\\b|resolve\\b))",
      }
    - call:
        - "{$,jQuery,jquery}.globalEval"
        - "*.bypassSecurityTrustScript"
        - "{vm2.VM(),vm2.NodeVM()}.run"
        - "{safe-eval,notevil}"
      blocks: untrusted
  py:
    - { call: [eval, exec], pick: python-code }
    - call: ["*.render_template_string", "jinja2.Template", "jinja2.Environment().from_string"]
      arg: [0, source]
      when: template-is-code
      label: the template compiler
    - { call: [compile], arg: [0, source], when: compiles-for-others, blocks: untrusted, needs: '(?<![.\w])compile\(' }
    - call:
        - "{importlib.import_module,__import__,runpy.run_module,runpy.run_path,pydoc.locate,pkgutil.resolve_name}"
        - "{django.utils.module_loading,werkzeug.utils}.import_string"
      blocks: untrusted
      label: the name of a module
    - { call: [importlib.util.spec_from_file_location], arg: [1, location], blocks: untrusted, label: the path of a module }
    - call:
        [pandas.eval, numexpr.evaluate, sympy.sympify, "sympy*.parse_expr", timeit.timeit, "code.Interactive*.{runsource,push}"]
      blocks: untrusted
  go:
    - {
        call: ["{goja,otto,lua,interp}.*.{RunString,Run,DoString,Eval}", plugin.Open],
        blocks: untrusted,
        needs: goja|otto|lua|yaegi|"plugin",
      }
  java:
    - call:
        - "{ScriptEngine(),*.getEngineBy{Name,Extension}()}.eval"
        - "{GroovyShell().{evaluate,parse},Eval.me,MVEL.eval,Ognl.{getValue,parseExpression},ELProcessor().eval}"
      blocks: untrusted
    - {
        call: ["*ExpressionParser().{parseExpression,parseRaw}"],
        when: evaluates-openly,
        blocks: untrusted,
        label: an expression that is run,
      }
    - { call: [Class.forName], when: scans-no-archive, blocks: untrusted, label: the name of a class }
    - { call: ["Initial{,Dir}Context().lookup"], blocks: untrusted, label: a JNDI look-up }
