id: command-failed
severity: block
title: One of the project's commands fails
why: >-
  The change is not done while its tests, types, lint or build are red.
reports: >-
  A command from the config that exits with an error or runs past its timeout.
leaves: >-
  A failure that was recorded before the turn only warns, and a missing program is reported as not checked.
fix: >-
  Read the failure, and mend the code that causes it. Do not skip, delete or weaken the check.
