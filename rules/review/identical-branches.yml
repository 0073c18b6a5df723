id: identical-branches
severity: warn
title: Both branches do the same
why: >-
  One of them was most likely meant to differ.
reports: >-
  An `if` and its `else`, or the two sides of a conditional expression, with the same code.
leaves: >-
  The arms of a longer chain.
fix: >-
  Correct the branch that should differ, or drop the condition.
focus: bugs
effort: low
message: "both branches of this condition are the same"
match:
  js: { any: [{ kind: if_statement, has: { kind: else_clause } }, { kind: ternary_expression }] }
  py: { any: [{ kind: if_statement, has: { kind: else_clause } }, { kind: conditional_expression }] }
  go: { kind: if_statement, has: { field: alternative, kind: block } }
  java: { any: [{ kind: if_statement, has: { field: alternative, kind: block } }, { kind: ternary_expression }] }
