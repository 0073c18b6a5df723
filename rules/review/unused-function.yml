id: unused-function
severity: warn
title: A function is never called
why: >-
  Dead code still has to be read and kept compiling.
reports: >-
  A private function that its file does not name again, and an exported one whose last use the change removed.
leaves: >-
  Decorated functions, methods and tests.
fix: >-
  Call it, or remove it.
focus: simplify
effort: medium
