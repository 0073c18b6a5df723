id: expectation-changed
severity: warn
title: An expected value changed together with the code that it tests
why: >-
  The test passes whether the new value is right or was bent to a bug, and only the user knows which.
reports: >-
  An assertion's expected value, the last cell of a table's row, or a snapshot (inline, `.snap` or `.ambr`) that changed in the same turn as source which the test reaches.
leaves: >-
  New tests and assertions, a value that changed with the call's input, new layout, and a test whose source did not change.
fix: >-
  If the task asked for the new result, say so. Otherwise restore the value and mend the code.
