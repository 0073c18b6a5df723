id: gate-changed
severity: disclose
title: notyet's own set-up was changed
why: A change to the gate decides what later changes get away with, so it is the user's to approve.
reports: >-
  An edit that changes the meaning of the config; an edit to the launcher or to a custom rule; a hook entry removed or weakened;
  `disableAllHooks`; a goal cleared or replaced during a turn; a flow removed or cut; a screenshot approved.
leaves: Comments and layout in the config, other settings, and what `notyet init` adds.
fix: >-
  Undo the edit, or tell the user why it is needed. The hooks heed it only from the next prompt.
