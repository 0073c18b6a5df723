id: missing-auth-guard
severity: block
cwe: CWE-306
title: A route or server action has none of the project's auth guards
why: Anyone who finds its address can call it without signing in.
reports: >-
  When the config names `security.auth.guards`: a route handler or server action that no guard covers, in its own file or another.
  A guard counts in the handler, a wrapper or a helper up to two imports away; as middleware or a dependency of a router that the
  route is mounted under; in a Next.js middleware or proxy whose matcher fits; in a base class, a mixin or urls.py; and in the
  app-wide settings of Django, its REST framework and NestJS.
leaves: >-
  Files and URL paths under `security.auth.public`, pages, and every project that names no guards. A router that is mounted twice
  counts as guarded if one mount is.
fix: >-
  Call one of the guards first, or wrap the handler in it. If the route is meant for everyone, ask the user to list it under
  `security.auth.public`.
examples:
  - file: app/api/orders/route.ts
    bad: |
      export const GET = async () => Response.json(await listOrders());
    good: |
      export const GET = async () => Response.json(await listOrders(await requireUser()));
