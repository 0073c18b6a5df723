id: page-error
severity: block
title: The page throws an error
why: >-
  What was to happen after that error does not.
reports: >-
  An uncaught exception or rejection, a hydration error, a framework's error overlay, and an error that a boundary or handler of React, React Router, Next.js, Vue or Svelte caught. `console.error` only warns.
leaves: >-
  A caught error that the code from before the change has too, a thrown redirect or 4xx answer, and messages that the app's `allow` lists.
fix: >-
  Mend the code at the place given. `notyet verify --open PATH` shows the page again.
