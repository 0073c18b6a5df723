id: check-loosened
severity: disclose
title: A test, lint or build setting was loosened
why: >-
  The same commands now pass for code that they used to reject.
reports: >-
  A test, lint or build script, or a file that it runs, that was emptied, narrowed or made to pass when its tool fails;
  strictness or a threshold lowered; tests excluded;
  `continue-on-error` on a checking step; tests skipped or their failures ignored in Maven or Gradle; a linter dropped from golangci-lint.
leaves: >-
  Additions, tightening, a setting that is only respelt or moved, and excluding build output.
fix: >-
  Restore the setting and mend what it reports. If the user asked for this change, say so.
