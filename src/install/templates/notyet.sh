#!/bin/sh
# Starts notyet for the agents' hooks. Commit this file.

# Copilot starts the hooks of Claude Code's settings without their arguments.
[ $# -eq 0 ] && [ -n "$CLAUDE_PROJECT_DIR" ] && set -- hook

# These would make the binary act as Bun itself, or load other code.
unset BUN_BE_BUN BUN_OPTIONS
case $0 in */*) here=${0%/*} ;; *) here=. ;; esac

# A folder shared between a Mac and a Linux container may hold the other system's binary.
runs_here() {
  [ -f "$1" ] && [ -x "$1" ] && IFS= read -r start <"$1" || return 1
  case $start in '#!'*) ;; ?ELF*) [ -d /proc/self ] ;; *) [ ! -d /proc/self ] ;; esac
}

# The shell reads a byte at a time, so on Linux a mark that init left after it wrote the binary saves that look.
[ -d /proc/self ] && [ -x "$here/notyet" ] && [ "$here/../../.git/notyet/linux" -nt "$here/notyet" ] && exec "$here/notyet" "$@"
runs_here "$here/notyet" && exec "$here/notyet" "$@"
# The binary is not committed, so a linked worktree borrows the main one's.
main=$here
if [ -f "$here/../../.git" ] && common=$(git -C "$here" rev-parse --path-format=absolute --git-common-dir 2>/dev/null); then
  main=${common%/*}/.claude/hooks
  runs_here "$main/notyet" && exec "$main/notyet" "$@"
fi
# The npm package's bin is a portable build too, and the one that the team committed comes before it.
installed=$(command -v notyet) && IFS= read -r start <"$installed" && case $start in '#!'*node) ;; *) exec notyet "$@" ;; esac

problem="notyet is not installed in this clone. Get the notyet binary and run its init here."
for portable in "$here/notyet.mjs" "$main/notyet.mjs" "$installed"; do
  [ -f "$portable" ] || continue
  # The flags keep each runtime from reading the project's own config, .env and preloads.
  case $(node --version 2>/dev/null) in v[2-9][0-9].* | v[1-9][0-9][0-9].*) exec node "$portable" "$@" ;; esac
  command -v deno >/dev/null && DENO_NO_UPDATE_CHECK=1 exec deno run --allow-all --no-config --no-lock --quiet "$portable" "$@"
  command -v bun >/dev/null && exec bun --no-env-file --config=/dev/null --no-install "$portable" "$@"
  problem="notyet.mjs needs Node 20 or later, Deno or Bun on PATH. Install one, or get the notyet binary and run its init here."
done

if [ "$1" != hook ]; then
  echo "notyet: NOTHING IS BEING CHECKED: $problem" >&2
  exit 3
fi
[ "$NOTYET" = off ] || printf '{"systemMessage":"notyet: NOTHING IS BEING CHECKED: %s"}\n' "$problem"
