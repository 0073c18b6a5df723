# The layers preset. .claude/skills/notyet-layers/SKILL.md describes it.
architecture:
  purity:
    - files: ["src/domain/**", "!**/*.test.*"]
      forbidImports: [react, next, express, "node:*"]
      forbidGlobals: [fetch, process, window, document]
      why: The rules of the business depend on no technology.
  boundaries:
    - layers: ["src/app/**", "src/services/**", "src/data/**", "src/domain/**"]
      why: A layer can be understood without those above it.
    - from: "src/app/**"
      deny: ["src/data/**"]
      why: Storage is reached through a service.
    - noCycles: "src/**"
      allowTypeImports: true
