id: change-not-exercised
severity: warn
title: No flow ran a changed function
why: >-
  A green run says nothing about code that it never reached.
reports: >-
  A changed JavaScript or Python function that ran neither in the browser nor in a process of the app.
leaves: >-
  Tests, types, config, moved functions, and code for which there is no source map.
fix: >-
  Add a step or a `*.flow.yaml` file that makes the app run it, and that checks the result.
