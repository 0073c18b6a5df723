id: unresolved-import
severity: warn
title: An import leads to no file
why: >-
  The architecture rules cannot judge what they cannot follow.
reports: >-
  An import that cannot be resolved, in a file whose imports an entry judges.
leaves: >-
  Declared packages, installed or not, and generated files that are on the disk.
fix: >-
  Correct the path, generate the missing code, or declare the alias in the tsconfig's `paths`.
