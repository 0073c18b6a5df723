id: needless-wrapper
severity: warn
title: Code only passes something on
why: >-
  It adds a step to read and changes nothing.
reports: >-
  A `catch` that only rethrows. A private function that only hands its arguments to another is less certain.
leaves: >-
  A rethrow that keeps an error from a later, broader handler.
fix: >-
  Remove the wrapper.
focus: simplify
effort: medium
