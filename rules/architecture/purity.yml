id: purity
severity: block
title: Pure code imports or uses something impure
why: >-
  Logic with no ties to frameworks or I/O can be tested and moved freely.
reports: >-
  In an `architecture.purity` entry's files: a forbidden import, also through other files; a forbidden global; a forbidden code
  pattern.
leaves: >-
  Local variables that shadow a global, and imports of types where the entry allows them.
fix: >-
  Take the impure value or function as a parameter, and let the caller supply it.
