id: async-foreach
severity: warn
title: An async callback is given to forEach
why: >-
  Nothing waits for it, so the code after the loop runs first and its errors go unhandled.
reports: >-
  `forEach` with an async callback.
leaves: >-
  `for…of` with `await`, and `Promise.all` over `map`.
fix: >-
  Use `for…of` with `await`, or `await Promise.all(items.map(…))`.
focus: bugs
effort: low
message: "`forEach` does not wait for this async callback"
match:
  js:
    kind: call_expression
    all:
      - has: { field: function, regex: "\\.forEach$" }
      - has: { field: arguments, regex: "^\\(\\s*async\\b" }
