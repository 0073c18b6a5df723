id: page-overflows
severity: warn
title: A page scrolls sideways on a phone
why: >-
  Part of it is off the screen, and the whole page slides under the thumb.
reports: >-
  A visited page that is wider than a window of 375 px, and was not at the last verified run.
leaves: >-
  Content that scrolls inside its own box, and a page that no verified run has seen, unless the change made it.
fix: >-
  Give the element a `max-width`, let it wrap, or let it scroll in a box of its own.
