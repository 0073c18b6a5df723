id: conventions
severity: block
title: A name, an export or a pattern breaks a declared convention
why: >-
  Code that is named and laid out alike is found where it is looked for.
reports: >-
  What an `architecture.conventions` entry rules out: file, folder and export names, default exports, code in a file that only
  re-exports, missing or forbidden patterns.
leaves: >-
  Names that frameworks dictate, such as `[slug]`, `(group)`, `+page` and `__init__`.
fix: >-
  Rename or move the code as the finding says, and update its imports.
