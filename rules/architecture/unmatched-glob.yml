id: unmatched-glob
severity: warn
title: A glob of the architecture matches nothing
why: >-
  An entry that matches nothing checks nothing.
reports: >-
  A glob of files or modules in `architecture` that matches no file.
leaves: >-
  The names of packages, and exceptions that begin with `!`.
fix: >-
  Correct the glob, or remove the entry.
