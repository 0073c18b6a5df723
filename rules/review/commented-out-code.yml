id: commented-out-code
severity: warn
title: Code is commented out
why: >-
  Git keeps old code; a comment only lets it rot.
reports: >-
  Three or more comment lines in a row that are code.
leaves: >-
  Examples that a line of prose introduces.
fix: >-
  Delete it.
focus: simplify
effort: medium
