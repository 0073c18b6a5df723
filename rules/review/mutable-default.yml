id: mutable-default
severity: warn
title: A default argument is a list, a dict or a set
why: >-
  It is made once, so what one call adds to it the next call finds there.
reports: >-
  Such a default that the function changes or keeps. One that it only reads is less certain.
leaves: >-
  `None` and other values that cannot change.
fix: >-
  Default to `None`, and make the value inside the function.
focus: bugs
effort: medium
message: "this default is shared between all calls"
match:
  py:
    any: [{ kind: default_parameter }, { kind: typed_default_parameter }]
    has: { field: value, regex: "^(\\[|\\{|(list|dict|set)\\()" }
