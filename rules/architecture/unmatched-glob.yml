id: unmatched-glob
severity: warn
title: A glob of the architecture matches nothing
why: >-
  An entry that matches nothing checks nothing.
reports: >-
  A glob of files or modules in `architecture` that matches no file.
leaves: >-
  The names of packages, exceptions that begin with `!`, and a place in the modules that `structure` allows.
fix: >-
  Correct the glob, or remove the entry.
