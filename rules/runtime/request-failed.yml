id: request-failed
severity: block
title: A request to the app fails
why: >-
  The page or its caller is left without what it needs.
reports: >-
  A page, or one of the app's own scripts, styles or API calls, that answers 5xx or cannot load; a script or style that is
  missing.
leaves: >-
  The favicon, an API's 4xx answers, a status that the step expects, and URLs that `allow` lists.
fix: >-
  Read the server's log, and mend the handler or the path.
