ignore: ["tests/cases/**", "tests/runner-output/**", "examples/*/.claude/notyet.yaml"]
architecture:
  purity:
    - files: "src/model/**"
      forbidImports: ["node:*"]
      forbidGlobals: [process, fetch, Bun]
      why: The model does no I/O.
    - files: "src/**"
      forbidGlobals: [Bun, Deno]
      why: Both builds share all code, so it keeps to the node APIs.
    - files: ["src/**", "!src/cli/**", "!src/system/ending.ts"]
      forbidGlobals: [console, process.stdout, process.stderr]
      why: Only the command line prints.
  boundaries:
    - layers:
        - src/cli/**
        - src/install/**
        - src/hook/**
        - src/pipeline/**
        - src/gates/**
        - src/runners/**
        - src/graph/**
        - src/change/**
        - src/languages/**
        - src/flow/**
        - [src/config/**, src/syntax/**, src/report/**]
        - [src/system/**, src/secrets/**]
        - src/clients/**
        - src/model/**
      why: A layer can be understood without those above it.
    - modules: "src/gates/*"
      entry: []
      from: ["src/gates/*/**", "!src/gates/review/**"]
      why: Gates return data and never import each other.
    - modules: ["src/gates/*", "!src/gates/security"]
      entry: []
      from: "src/gates/review/**"
      why: Review asks the security gate's questions with a lower bar, and needs no other gate.
    - modules: "src/gates/*"
      entry: [gate.ts]
      from: ["src/gates/*.ts", "src/pipeline/**", "!src/pipeline/fixes.ts"]
      why: The pipeline knows a gate only by its declaration.
    - noCycles: ["src/**", "wasm/**", "build/**"]
      why: Files in a circle, even one of types, can only be understood all at once.
    - from: "wasm/**"
      deny: ["src/**"]
      why: The WASM loader serves src/syntax, and knows nothing of it.
    - modules: src/flow
      entry: [index.ts]
      # Not the build, which generates the data that the entry loads.
      from: "src/**"
      why: The analysis can be rebuilt behind its one entry.
    - modules: ["src/languages/*", "!src/languages/contract"]
      entry: []
      from: ["src/**", "build/**", "!src/languages/index.ts", "!src/languages/idioms.ts"]
      why: A language is reached only through the Language contract, and knows no other language.
    - from: "src/languages/contract/**"
      allow: ["src/flow/index.ts", "src/syntax/**", "src/model/**"]
      why: The contract depends on no language.
    - modules: "src/clients/*"
      entry: []
      from: ["src/**", "!src/clients/index.ts"]
      why: Only the list of clients knows one by name; all else goes through the contract.
    - modules: "src/clients/*"
      entry: [client.ts]
      from: src/clients/index.ts
      why: The list knows a client only by its declaration, which loads the rest on demand.
    - layers: [src/hook/events/**, src/hook/stop/**, src/hook/turn/**, src/hook/session/**]
      why: An event ends a stop, a stop checks a turn, and a turn belongs to a session.
    - from: ["src/**", "!src/system/**"]
      deny: [child_process]
      why: There is one way to git and to other processes.
  conventions:
    - files: ["src/**", "build/**", "wasm/**"]
      fileName: kebab-case
      exports: { default: forbid }
