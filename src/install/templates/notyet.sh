#!/bin/sh
# Starts notyet for the hooks in .claude/settings.json. Commit this file.

# These would make the binary act as Bun itself, or load other code.
unset BUN_BE_BUN BUN_OPTIONS
case $0 in */*) here=${0%/*} ;; *) here=. ;; esac

# The binary is not committed, so a linked worktree borrows the main one's.
[ -x "$here/notyet" ] && exec "$here/notyet" "$@"
common=$(git -C "$here" rev-parse --path-format=absolute --git-common-dir 2>/dev/null) || common=$here/../../.git
main=${common%/*}/.claude/hooks
[ -x "$main/notyet" ] && exec "$main/notyet" "$@"
command -v notyet >/dev/null 2>&1 && exec notyet "$@"

problem="NOTHING IS BEING CHECKED: notyet is not installed in this clone. Get the notyet binary and run its init here."
if [ "$1" != hook ]; then
  echo "notyet: $problem" >&2
  exit 3
fi
[ "$NOTYET" = off ] || printf '{"systemMessage":"notyet: %s"}\n' "$problem"
