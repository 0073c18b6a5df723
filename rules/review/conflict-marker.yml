id: conflict-marker
severity: warn
title: A merge conflict is unresolved
why: >-
  The file holds both versions and is neither.
reports: >-
  `<<<<<<<`, `=======` and `>>>>>>>` lines, in any text file.
leaves: >-
  Those inside a Markdown code fence.
fix: >-
  Merge the two sides, and remove the markers.
focus: bugs
effort: low
