id: screenshot-changed
severity: block
title: A page no longer looks as approved
why: >-
  A style that was changed for one place often shows in another.
reports: >-
  A `screenshot` step whose image differs from the approved one by more than its tolerance.
leaves: >-
  Masked elements, and steps with no approved image for this platform.
fix: >-
  Look at the picture of the difference, and undo what was not meant. If it was, run `notyet verify --approve`, which is
  reported to the user.
