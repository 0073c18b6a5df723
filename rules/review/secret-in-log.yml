id: secret-in-log
severity: warn
title: A secret is written to a log
why: >-
  Logs are kept, copied and read by many more people than secrets are.
reports: >-
  A variable, property or environment variable with a secret's name in a call of a logger or `print`.
leaves: >-
  Its length, a slice of it, and whether it is set.
fix: >-
  Log that the value is there, not the value.
focus: security
effort: high
cwe: CWE-532
