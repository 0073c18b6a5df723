id: blank-page
severity: block
title: The page shows nothing
why: >-
  Users would see a white screen.
reports: >-
  A page with no visible text, image or control once the step has waited.
leaves: >-
  A page that renders late but within the timeout.
fix: >-
  Check that the root component is mounted, returns something, and is not hidden.
