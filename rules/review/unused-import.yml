id: unused-import
severity: warn
title: An import is not used
why: >-
  It slows loading and misleads the reader.
reports: >-
  An imported name that appears nowhere else in its file.
leaves: >-
  `React` beside JSX, a name that a Python module passes on to others, and imports that are made for their effect or that a comment
  says to keep.
fix: >-
  Remove it; `--fix` does.
focus: simplify
effort: low
