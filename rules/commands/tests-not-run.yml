id: tests-not-run
severity: disclose
title: Tests that ran before no longer run
why: >-
  The suite is green without them, so what they checked can break unnoticed.
reports: >-
  A file whose tests the runner ran before the change and now skips or does not collect, whatever the reason.
leaves: >-
  Tests that were moved or renamed and still run, and those that were deleted or marked, which `test-removed` and `test-disabled` judge.
fix: >-
  Undo what keeps the runner from them: its config, a script's arguments, a file's name or place, or a condition. If they are meant to rest, tell the user why.
