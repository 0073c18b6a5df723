id: unused-import
severity: warn
title: An import is not used
why: >-
  It slows loading and misleads the reader.
reports: >-
  An imported name that appears nowhere else in its file.
leaves: >-
  `React` beside JSX, `__init__.py`, and imports that are made for their effect or marked `noqa`.
fix: >-
  Remove it; `--fix` does.
focus: simplify
effort: low
