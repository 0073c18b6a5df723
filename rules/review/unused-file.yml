id: unused-file
severity: warn
title: Nothing imports a file any more
why: >-
  Dead files mislead every search.
reports: >-
  A source file whose last import the change removed. A new file that nothing imports is less certain.
leaves: >-
  Files that another file names, entry points, routes, configs and tests.
fix: >-
  Delete it, or import it where it is needed.
focus: simplify
effort: medium
