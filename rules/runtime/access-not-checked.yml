id: access-not-checked
severity: block
title: Another user gets what only its owner should
why: >-
  Anyone who changes an id in an address can read or change other people's data.
reports: >-
  A `hiddenFrom` step one of whose users gets the owner's content from the flow's last `open` or `request`, or from a request
  that brought the page its data. Headers, navigation, tokens and times may differ. It only warns when they get much of it,
  and the flow does not say which part is private.
leaves: >-
  A refusal, a redirect to a login, other content such as the user's own list, and the markup that a single-page app sends to all.
fix: >-
  On the server, require a login, and look the record up by its id and its owner together. Answer 403 or 404 to everybody else.
  Hiding it in the page is not enough. If a request of the page is meant for everybody, list its path under the app's `public`.
