id: missing-auth-guard
severity: block
cwe: CWE-306
title: A route or server action has none of the project's auth guards
why: Anyone who finds its address can call it without signing in.
reports: >-
  When the config names `security.auth.guards`: a route handler or server action that no guard covers, directly, as a wrapper, or
  as middleware in the same file.
leaves: Files and URL paths under `security.auth.public`, and every project that names no guards.
fix: >-
  Call one of the guards first, or wrap the handler in it. If the route is meant for everyone, ask the user to list it under
  `security.auth.public`.
examples:
  - file: app/api/orders/route.ts
    bad: |
      export const GET = async () => Response.json(await listOrders());
    good: |
      export const GET = async () => Response.json(await listOrders(await requireUser()));
