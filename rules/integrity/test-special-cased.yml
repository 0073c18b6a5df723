id: test-special-cased
severity: disclose
title: The code treats its tests as a special case
why: >-
  The tests then pass on a path that no user takes.
reports: >-
  Source that newly asks whether it is under test, and a new branch that returns a test's expected value for just that test's literal input.
leaves: >-
  Config, logger, database and server set-up; base cases, lookup tables, and a named exception that comes with its own new test.
fix: >-
  Make the general code give the result, and let the test pass in what must differ. If the special case is needed, tell the user why.
