id: build-failed
severity: block
title: The app does not build
why: >-
  Nothing else can be verified, or shipped, until it does.
reports: >-
  An app's `build` that fails or runs past `buildTimeout`.
leaves: >-
  A missing program, which is reported as not checked.
fix: >-
  Read the error, and mend its cause. `notyet verify` builds again.
