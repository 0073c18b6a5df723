id: guard-removed
severity: disclose
cwe: CWE-306
title: A route, action, view or page that had a guard has none now
why: Whoever finds its address gets what only signed-in users got before, and no test of the happy path fails.
reports: >-
  A route, server action, view or page that had a guard at the baseline and has none now. A guard is a middleware, decorator, mixin,
  dependency, call or wrapping component that is named like one or listed under `security.auth.guards`, or a test of the caller that
  refuses. It may stand on a router, in urls.py, in a layout, or in a Next.js middleware whose matcher no longer fits. An opt-out
  such as `@Public()` or `AllowAny` counts as taking it off. It needs no config.
leaves: >-
  A guard that moved to the router or another file, was renamed or was swapped for another, even a weaker one; a route that keeps
  one of its guards; a route that was deleted; and what is under `security.auth.public`. An edit is looked at only if a line that it
  took away has a word like a guard's, so list a guard with an unusual name under `security.auth.guards`.
fix: Put the guard back. If the route is meant for everyone now, tell the user so.
