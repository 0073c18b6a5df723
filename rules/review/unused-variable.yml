id: unused-variable
severity: warn
title: A variable is never read
why: >-
  Either it is dead, or the code that should use it uses something else.
reports: >-
  A plain variable of a function, or of a JavaScript module, whose name appears nowhere else.
leaves: >-
  Names that begin with `_`, parameters, destructured names and exports.
fix: >-
  Use it, or remove it.
focus: simplify
effort: medium
