id: boundaries
severity: block
title: An import crosses a declared boundary
why: >-
  Each such import ties two parts together that were meant to change apart.
reports: >-
  An import past a module's entry, against a deny or allow list, up the layers, or closing a cycle.
leaves: >-
  Imports inside one module, and imports of types where the entry allows them.
fix: >-
  Import from the module's entry, or move the shared code to where both sides may reach it.
