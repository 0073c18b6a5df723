id: page-inaccessible
severity: warn
title: A page became harder to use without a mouse or sight
why: >-
  People who use a keyboard or a screen reader cannot get past it.
reports: >-
  Serious and critical violations of axe-core on a visited page, where a rule has more of them than at the last verified run.
leaves: >-
  Minor and moderate ones, frames, and a page that no verified run has seen, unless the change made it.
fix: >-
  Mend the elements that are listed: give each its label, its text or enough contrast.
