id: subject-mocked
severity: disclose
title: A test mocks the code that it asserts on
why: >-
  The test checks the mock's answer, and stays green whatever the real code does.
reports: >-
  A test that newly asserts on the result of a function which it has replaced, alone or with its whole module.
leaves: >-
  Mocked collaborators and assertions on their calls, spies that run the real code, and the real part of a partly mocked module.
fix: >-
  Call the real function, and mock only what it depends on. If it cannot run in a test, tell the user why.
