id: undeclared-dependency
severity: block
title: A package is imported that no manifest declares
why: >-
  It works only while something else happens to install it, and a made-up name can be registered by anyone.
reports: >-
  When the config has `architecture`: an import of a package that no `package.json` above the file, Deno import map or Python
  manifest declares.
leaves: >-
  Built-in modules, aliases, the workspace's own packages, an import inside `try`, and projects with no manifest.
fix: >-
  Check that the package exists and is the one you mean, then add it with the package manager. Or use what the project already
  has.
