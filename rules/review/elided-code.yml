id: elided-code
severity: warn
title: A comment stands in for code
why: >-
  The code that it speaks of was most likely lost in the edit.
reports: >-
  A comment such as "rest of the code unchanged" or "... existing code ...".
leaves: >-
  Ordinary comments.
fix: >-
  Restore the code from the previous version, and remove the comment.
focus: bugs
effort: low
message: "this comment stands where code should be"
match:
  js: &comment
    kind: comment
    regex: &elision "(?i)^(//|/\\*|#)\\s*((\\.\\.\\.|…)\\s*\\(?(the )?(rest|existing|remaining|previous|other|same|unchanged|keep)\\b.{0,60}|\\(?(the )?(rest|remainder)( of (the |your )?\\w+( \\w+)?)? (is |are |remains? |stays? )?(unchanged|the same|as before|omitted|goes here|here)\\W*|(keep )?existing \\w+ (here|unchanged|goes here|remains.*)\\W*)$"
  py: *comment
  go: *comment
  java: { any: [{ kind: line_comment }, { kind: block_comment }], regex: *elision }
