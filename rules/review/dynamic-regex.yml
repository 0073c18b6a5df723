id: dynamic-regex
severity: warn
title: A regular expression is built from a value
why: >-
  Special characters in it change the match, or make it run for minutes.
reports: >-
  An untrusted value in `RegExp` or `re`; at max effort, any dynamic one.
leaves: >-
  Constants and escaped values.
fix: >-
  Escape the value, or compare strings instead.
focus: security
effort: high
cwe: CWE-1333
