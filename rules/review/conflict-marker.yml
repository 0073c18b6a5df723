id: conflict-marker
severity: warn
title: A merge conflict is unresolved
why: >-
  The file holds both versions and is neither.
reports: >-
  `<<<<<<<`, `=======` and `>>>>>>>` lines, in any text file. `review` warns of them. At a stop and in `check` a new one
  blocks, under the integrity gate, and so does a single marker left in code; in a fixture or a test's string it is disclosed.
leaves: >-
  Those inside a Markdown code fence.
fix: >-
  Merge the two sides, and remove the markers.
focus: bugs
effort: low
