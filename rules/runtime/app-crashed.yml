id: app-crashed
severity: block
title: The server died during the run
why: >-
  One request can take it down for everyone.
reports: >-
  A server that exits or stops listening while the flows run, or just after.
leaves: >-
  The exit that notyet asks for at the end.
fix: >-
  Find the uncaught error in the log, and handle it where it is thrown.
