id: leftover-debugger
severity: warn
title: A debugger statement was left in
why: >-
  It halts the program.
reports: >-
  `debugger`, `breakpoint()` and `pdb.set_trace()` as statements.
leaves: >-
  Those words in comments and strings.
fix: >-
  Remove it; `--fix` does.
focus: bugs
effort: low
message: "this stops the program in a debugger"
match:
  js: { kind: debugger_statement }
  py: { kind: expression_statement, regex: "^(breakpoint|i?pdb\\.set_trace)\\(\\)$" }
