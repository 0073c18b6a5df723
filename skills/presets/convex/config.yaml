# The convex preset. .claude/skills/notyet-convex/SKILL.md describes it.
architecture:
  structure:
    - modules: ["convex/*/*", "!convex/_generated/**"]
      require: [api.ts, schema.ts, functions/]
      allow: [api.ts, schema.ts, README.md, "functions/**", "_logic/**", "node/**", "*.test.ts"]
      why: Every module has the same few places.
  purity:
    - files: ["convex/*/*/_logic/**", "!**/*.test.*"]
      forbidImports: [convex, "convex-helpers", "node:*", "!convex/*/*/_logic/**"]
      forbidGlobals: [fetch, process]
      forbidPatterns: [{ kind: identifier, regex: "^ctx$" }]
      allowTypeImports: true
      why: Logic is tested without a backend.
  boundaries:
    - modules: ["convex/*/*", "!convex/_generated/**"]
      entry: [api.ts]
      from: ["**", "!convex/schema.ts", "!convex/_generated/**"]
      why: A module's insides can change without its users knowing.
    - from: ["convex/**", "!convex/*/*/node/**", "!convex/_generated/**"]
      deny: ["convex/*/*/node/**"]
      why: Node code does not load in Convex's own runtime. Call it with ctx.runAction.
  conventions:
    - files: ["convex/**", "!convex/_generated/**"]
      folderName: camelCase
      why: Convex allows no dash in a path.
    - files: "convex/*/*/api.ts"
      forbidPatterns: ["ctx.db", { any: [{ kind: if_statement }, { kind: for_statement }, { kind: for_in_statement }] }]
      why: api.ts only registers functions.
    - files: "convex/*/*/node/**"
      requirePatterns: [{ kind: expression_statement, regex: "^.use node.;?$" }]
      why: Without it, Convex bundles the file for its own runtime.
    - files: ["convex/**", "!convex/*/*/node/**"]
      forbidPatterns: [{ kind: expression_statement, regex: "^.use node.;?$" }]
      why: Node code lives in node/.
    - files: ["convex/*/*/**", "!convex/*/*/schema.ts", "!convex/_generated/**"]
      forbidPatterns: ["v.$VALIDATOR($$$)"]
      why: Validators live in schema.ts.
