id: unguarded-route
severity: warn
title: A route lacks the guard that its siblings have
why: >-
  It was most likely forgotten, which leaves the route open.
reports: >-
  A route with no auth guard, where most routes of its file, or of the folders beside it, use the same one.
leaves: >-
  Routes named like sign-in, health checks and webhooks.
fix: >-
  Add the guard, or say in a comment why the route is public.
focus: security
effort: high
cwe: CWE-306
