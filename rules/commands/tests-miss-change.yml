id: tests-miss-change
severity: disclose
title: The new tests pass without the change
why: >-
  A test that passes on the old source too does not show that the change works, and will not fail when it is undone.
reports: >-
  A change that alters what a function does and adds or edits tests that call it, when all of those tests pass on the old source.
leaves: >-
  Refactorings, tests for code that did not change, and a change of which one test fails on the old source.
fix: >-
  Add a test with an input for which the old code and the new give different results. If the behaviour is meant to stay the same, tell the user.
