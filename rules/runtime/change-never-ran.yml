id: change-never-ran
severity: disclose
title: None of the change has ever run
why: >-
  The checks passed without touching what you wrote, so they say nothing about it.
reports: >-
  A change to an app's functions of which none ran in the app, while no test imports their files.
leaves: >-
  A change of which any function ran, or whose coverage cannot be told; templates, styles and config.
fix: >-
  Write the flow that is sketched, or a test of those files, and run `notyet verify`.
