id: mutant-survived
severity: warn
title: No test notices when a changed line is made wrong
why: >-
  The suite would stay green if that line had this bug.
reports: >-
  A condition, boundary, operator, returned value or call on a changed line that can be altered with every test that reaches the file
  still passing.
leaves: >-
  Logging, types and messages, files that no test imports, and what does not fit into `mutation.budget`.
fix: >-
  Add the test that tells the two apart, or simplify the line if they cannot differ. `notyet mutate` tries again.
