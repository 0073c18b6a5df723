const REMEDIES = {
  usage: "Run `notyet --help`.",
  "no-git": "Install git and put it on PATH.",
  "not-a-repo": "Run notyet inside a git work tree, or run `git init` there.",
  "git-failed": "Check that `git status` works in this repository.",
  "no-base": "Name a branch or commit that shares history with HEAD in --base, and fetch it first.",
  "shallow-clone":
    "Run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, or give " +
    "actions/checkout `fetch-depth: 0`.",
  "partial-clone":
    "Run `git fetch --refetch --no-filter`, or clone without `--filter` (actions/checkout " +
    "sets one for `filter` and for `sparse-checkout`).",
  "empty-scope":
    "In CI the change is already committed: name the target branch, as in `notyet check " +
    "--base origin/main`.",
  goal:
    "A goal is a shell line that exits with 0 when the work is done, as in " +
    '`notyet goal set "npm test"` or' +
    ' `notyet goal set "! git grep -q oldApi"`, or it is --health.',
  "no-app": "`notyet skill` finds how the project starts and writes them.",
  "unknown-app": "A library needs none. Otherwise add one under `apps` in .claude/notyet.yaml.",
  github: "--comment needs the GitHub CLI, signed in, on a branch with a pull request.",
  config: "Correct the file.",
  settings: "Correct the file and run the command again. Nothing was changed.",
  "hook-input":
    "`notyet hook` is for the agent client, which sends it one JSON event on standard input.",
  "newer-state": "Upgrade notyet, or delete the notyet folder in the git directory.",
  scanner: "Run `notyet doctor`.",
  write: "Check the free space and the permissions there.",
} as const;

/** Every way in which notyet itself can fail on purpose, each with its remedy. */
export class Failure extends Error {
  readonly kind: keyof typeof REMEDIES;

  constructor(kind: keyof typeof REMEDIES, message: string) {
    super(message);
    this.kind = kind;
  }
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function describeFailure(error: unknown): string {
  if (!(error instanceof Failure))
    return `unexpected error: ${causeOf(error)}. This is a fault in notyet.`;
  return `${error.message.replace(/\.$/, "")}. ${REMEDIES[error.kind]}`;
}

/**
 * One file is past the limits of time or memory. It is reported as not checked, and the others go
 * on.
 */
export class TooComplex extends Error {
  constructor(cause = "its code is too tangled or too deeply nested to follow") {
    super(cause);
  }
}
