id: page-error
severity: block
title: The page throws an error
why: >-
  What was to happen after that error does not.
reports: >-
  An uncaught exception or rejection, a hydration error, a framework's error overlay. `console.error` only warns.
leaves: >-
  Messages that the app's `allow` lists.
fix: >-
  Mend the code at the place given. `notyet verify --open PATH` shows the page again.
