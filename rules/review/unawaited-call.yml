id: unawaited-call
severity: warn
title: An async function is called and not awaited
why: >-
  Its result is a promise, its errors are lost, and in Python it never runs.
reports: >-
  A call of this file's own async function as a statement in async code, or as a condition.
leaves: >-
  A call marked with `void`, and one whose function catches its own errors.
fix: >-
  Add `await`. If it is meant to run on its own, write `void` before it and handle its errors.
focus: bugs
effort: medium
