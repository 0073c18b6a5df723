id: change-not-exercised
severity: warn
title: No flow ran a changed function
why: >-
  A green run says nothing about code that it never reached.
reports: >-
  A changed JavaScript function that neither the browser nor a Node process of the app ran.
leaves: >-
  Tests, types, config, moved functions, and code for which there is no source map.
fix: >-
  Add a step or a `*.flow.yaml` file that makes the app run it, and that checks the result.
