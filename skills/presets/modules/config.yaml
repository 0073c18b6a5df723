# The modules preset. .claude/skills/notyet-modules/SKILL.md describes it.
architecture:
  structure:
    - modules: "src/modules/*"
      require: [index.ts, logic/]
      allow: [index.ts, schema.ts, README.md, "logic/**", "db/**", "ui/**", "*.test.ts"]
      why: Every module has the same few places.
  purity:
    - files: ["src/modules/*/logic/**", "!**/*.test.*"]
      forbidImports: [react, next, express, "node:*", "src/modules/*/db/**", "src/modules/*/ui/**"]
      forbidGlobals: [fetch, process, window, document, localStorage]
      allowTypeImports: true
      why: Logic is tested without mocks.
  boundaries:
    - modules: "src/modules/*"
      entry: [index.ts]
      why: A module's insides can change without its users knowing.
    - noCycles: "src/**"
      allowTypeImports: true
  conventions:
    - files: "src/modules/**"
      folderName: kebab-case
    - files: "src/modules/*/index.ts"
      reexportsOnly: true
      why: The entry is a list of what the module offers.
