id: assertion-weakened
severity: disclose
title: A test checks less than it did
why: >-
  The test stays green for results that it used to reject.
reports: >-
  Assertions that were lost, made vague, made tautologies or swallowed; a new test that asserts nothing.
leaves: >-
  An expected value that is updated with the code, assertions in a helper or a page object, and a new test whose title says
  that it only must not crash.
fix: >-
  Assert the exact result, and mend the code if it does not give it. If the check was wrong, tell the user why.
