id: unused-waiver
severity: warn
title: A verify-ignore comment waives nothing
why: It would silently cover the next fault on that line.
reports: A new `verify-ignore` comment in code with no finding of that rule on its line, or on the next line when it stands alone.
leaves: Comments that waive a finding, and mentions in prose.
fix: Remove the comment, or correct its rule id or its place.
