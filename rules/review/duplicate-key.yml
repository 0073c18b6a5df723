id: duplicate-key
severity: warn
title: An object names one key twice
why: >-
  The first value is silently lost.
reports: >-
  A literal key that is repeated in one object or dict.
leaves: >-
  A getter beside its setter.
fix: >-
  Remove one, or correct its name.
focus: bugs
effort: low
