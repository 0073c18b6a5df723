ignore: ["tests/cases/**", "tests/runner-output/**"]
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
        - [src/graph/**, src/flow/**]
        - [src/config/**, src/change/**, src/syntax/**, src/report/**]
        - [src/system/**, src/secrets/**]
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
    - from: ["src/**", "!src/system/**"]
      deny: [child_process]
      why: There is one way to git and to other processes.
  conventions:
    - files: ["src/**", "build/**", "wasm/**"]
      fileName: kebab-case
      exports: { default: forbid }
