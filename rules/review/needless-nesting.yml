id: needless-nesting
severity: warn
title: An `if` holds only another `if`
why: >-
  Each level is one more thing to keep in mind.
reports: >-
  Two nested conditions with no `else` and nothing else between them.
leaves: >-
  Nesting with a comment in between.
fix: >-
  Join the conditions.
focus: simplify
effort: high
message: "this `if` holds nothing but another"
match:
  js: { kind: if_statement, not: { has: { kind: else_clause } } }
  py: { kind: if_statement, not: { has: { any: [{ kind: else_clause }, { kind: elif_clause }] } } }
  go:
    {
      kind: if_statement,
      not: { any: [{ has: { field: alternative, regex: "." } }, { has: { field: initializer, regex: "." } }] },
    }
  java: { kind: if_statement, not: { has: { field: alternative, regex: "." } } }
