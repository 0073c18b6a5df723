id: test-removed
severity: disclose
title: A test was removed while its subject remains
why: >-
  The behaviour that it checked can now break unnoticed.
reports: >-
  A test that is gone while the code that it tests remains.
leaves: >-
  Tests that were moved, renamed, merged into a table or another test, or deleted with their subject.
fix: >-
  Restore the test, and update it if the behaviour was meant to change. If it is obsolete, tell the user why.
