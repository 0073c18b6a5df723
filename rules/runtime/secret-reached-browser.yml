id: secret-reached-browser
severity: block
title: A server's secret reaches the client
why: >-
  Any visitor can read it.
reports: >-
  The dummy value of one of the app's `secrets` in a page, a script, a response or a socket message.
leaves: >-
  Values that stay on the server.
fix: >-
  Use the secret only in server code, and send the client the result. A client component's props and public variables are sent
  to the browser.
