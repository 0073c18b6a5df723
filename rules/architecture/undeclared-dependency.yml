id: undeclared-dependency
severity: block
title: A package is imported that no manifest declares
why: >-
  It works only while something else happens to install it, and a made-up name can be registered by anyone.
reports: >-
  When the config has `architecture`: an import of a package that no `package.json` above the file, Deno import map, Python
  manifest or `go.mod` declares. In Java, an import of a well-known library, such as Guava or Gson, that no build file names.
leaves: >-
  Built-in modules, aliases, the workspace's own packages, an import inside `try`, and projects with no manifest. Other
  Java libraries, and Maven builds whose parent is neither in the repository nor Spring Boot's.
fix: >-
  Check that the package exists and is the one you mean, then add it with the package manager. Or use what the project already
  has.
