id: access-widened
severity: block
title: An address that needed a login is now open to all
why: >-
  A guard that is lost in a refactoring breaks no flow, since users who have signed in see what they saw before.
reports: >-
  A page or a GET request that was refused with no login at the last verified run, and now gives a visitor with none what the
  login gets. It only warns when the visitor gets other content or a server's error.
leaves: >-
  Addresses that were open before or are new, those under the app's `public`, assets, and addresses with names such as logout or
  delete, which are never repeated.
fix: >-
  Put the login check back, on the server. If the user asked for it to be open, list the path under the app's `public`, which is
  reported to the user.
