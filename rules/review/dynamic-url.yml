id: dynamic-url
severity: warn
title: A request's host comes from a value of unknown origin
why: >-
  If a caller passes input, it can aim the server at internal services.
reports: >-
  A dynamic value that decides the host, in the sinks of `ssrf`.
leaves: >-
  A fixed origin, and browser code.
fix: >-
  If input can reach it, check the host against a list.
focus: security
effort: max
cwe: CWE-918
