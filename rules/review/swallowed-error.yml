id: swallowed-error
severity: warn
title: An error is caught and dropped
why: >-
  A failure looks like a success, and leaves nothing to debug with.
reports: >-
  An empty `catch`, or a broad `except` that only passes, with no comment. Round a single short attempt it is less certain.
leaves: >-
  A handler with a comment that says why.
fix: >-
  Handle, log or rethrow the error. If it is harmless, catch only that kind and say why.
focus: bugs
effort: medium
message: "this handler drops every error without a word"
match:
  js: { kind: catch_clause, has: { field: body, regex: "^\\{\\s*\\}$" } }
  py: { kind: except_clause, regex: "^except(\\s+(Base)?Exception(\\s+as \\w+)?)?\\s*:\\s*(pass|\\.\\.\\.)$" }
  java: { kind: catch_clause, has: { field: body, regex: "^\\{\\s*\\}$" }, not: { regex: "\\b(ignored?|expected|_)\\s*\\)" } }
