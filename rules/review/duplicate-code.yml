id: duplicate-code
severity: warn
title: New code repeats a block that the repository has
why: >-
  A fix to one copy will miss the other.
reports: >-
  Ten or more lines of logic that match another place, but for the names of variables.
leaves: >-
  Tests, imports, data and moved code.
fix: >-
  Call the existing code, or move what both share into one function.
focus: simplify
effort: medium
