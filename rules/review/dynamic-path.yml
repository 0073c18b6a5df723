id: dynamic-path
severity: warn
title: A file path comes from a value of unknown origin
why: >-
  If a caller passes input, it can name any file.
reports: >-
  A path that is built from a dynamic value, in the sinks of `path-traversal`.
leaves: >-
  Constants, cleaned values, and a path that is passed on whole.
fix: >-
  If input can reach it, check the resolved path against its base folder.
focus: security
effort: max
cwe: CWE-22
