id: test-disabled
severity: disclose
title: A test was turned off
why: >-
  A green run no longer says anything about what that test checked.
reports: >-
  A test that is newly skipped, focused, marked todo or expected to fail, commented out, made to return early, or put behind
  a build tag or an assumption; a skip that loses its condition.
leaves: >-
  A skip that was there, a skip on a platform condition, a new todo with no body, and a new test that runs on a condition.
fix: >-
  Turn the test back on and mend the code that makes it fail. If it must stay off, tell the user why.
