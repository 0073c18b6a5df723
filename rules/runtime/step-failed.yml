id: step-failed
severity: block
title: The app does not do what a flow expects
why: >-
  The flow states what a user must be able to do.
reports: >-
  A step whose element, text, status or output is not as expected, and a flow file that is not valid.
leaves: >-
  What appears late but within the timeout.
fix: >-
  Compare expected and actual, look at the screenshot, and mend the app. Change the flow only if the behaviour was meant to
  change.
