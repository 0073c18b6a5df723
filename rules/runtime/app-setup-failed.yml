id: app-setup-failed
severity: block
title: The app's setup fails
why: >-
  A migration or a seed that fails here fails on every fresh database.
reports: >-
  An app's `setup` that fails or runs past `buildTimeout`.
leaves: >-
  A missing program, which is reported as not checked.
fix: >-
  Read the error, and mend the migration or the seed so that it runs on an empty database.
