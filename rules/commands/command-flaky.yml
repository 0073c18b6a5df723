id: command-flaky
severity: warn
title: A command failed and then passed on the same files
why: >-
  Its result cannot be trusted either way.
reports: >-
  A pass on exactly the files on which the same command has failed.
leaves: >-
  A pass after any of its files changed.
fix: >-
  Find what differs between runs, such as time, order, ports or randomness, and fix it in the test.
