id: not-implemented
severity: warn
title: A function is only a stub
why: >-
  Its callers compile, and fail when they run.
reports: >-
  A function that only throws "not implemented", or that holds only a to-do note. In a method, which may be abstract, a throw is
  less certain.
leaves: >-
  Test files.
fix: >-
  Write the function, or tell the user that it is missing.
focus: bugs
effort: medium
