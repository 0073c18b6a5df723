id: text-as-html
severity: warn
title: Plain text is set through innerHTML
why: >-
  It is slower than `textContent`, and becomes a hole once the text is variable.
reports: >-
  An assignment to `innerHTML` of constant text with no markup.
leaves: >-
  The empty string, and anything with `<` or `&`.
fix: >-
  Assign to `textContent`; `--fix` does.
focus: simplify
effort: high
message: "this is plain text"
match:
  js: { kind: assignment_expression, has: { field: left, regex: "\\.innerHTML$" } }
