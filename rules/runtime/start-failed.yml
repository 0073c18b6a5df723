id: start-failed
severity: block
title: The app does not start
why: >-
  Users would meet the same crash or hang.
reports: >-
  An app that exits, or is not ready within its `timeout`.
leaves: >-
  A missing program, which is reported as not checked.
fix: >-
  Read the end of the log, and mend its cause. The app must listen on the port in $PORT or {port}.
