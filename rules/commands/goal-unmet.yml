id: goal-unmet
severity: block
title: The goal is not met yet
why: >-
  The user asked that the work go on until this condition holds.
reports: >-
  A goal from `notyet goal set` whose command fails, or whose repository still has static findings.
leaves: >-
  A goal that was handed over, until files change again.
fix: >-
  Keep working towards the goal. Do not change its condition or clear it.
