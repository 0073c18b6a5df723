export const HELP: Record<string, string> = {
  init: `notyet init [--client NAME] [--git-hook] [--portable] [--preset NAME] [--record] [--dry-run]
  Installs notyet in this repository: the program, a launcher, a config, a skill and the hooks in \
.claude/settings.json.
  Run it again to repair or upgrade an install; your config and your edits stay.

  --client     also register codex, gemini, copilot, opencode or cursor (repeatable); by default, \
those whose folders are here
  --git-hook   also check each commit, for an agent that has no hooks
  --portable   also write notyet.mjs, which is small enough to commit and gates every clone that \
has Node, Deno or Bun
  --preset     add an architecture and its skill: modules, layers or convex
  --record     run and time the commands once, and list what fails already
  --dry-run    list the changes and make none`,

  check: `notyet check [PATH...] [scope] [options]
  Gives the verdict on a change. PATH narrows it to those files or folders.

  Scope (default: what differs from HEAD)
  --turn          the agent's present turn, as the hook sees it
  --base REF      everything since the merge base with REF, under the config that stood there
  --staged        what the next commit would hold
  --all           every finding in the repository, old or new
  --file PATH     every finding in one file

  --gate NAME     only this gate: security, architecture, integrity, commands or runtime \
(repeatable)
  --quick         only the static gates
  --strict        also fail on disclosures and new waivers
  --fix           first make the edits that are safe; --dry-run shows them instead
  --format NAME   text (default), json, sarif or github

Exit code: 0 pass, 1 fail, 3 could not check or wrong usage.

  notyet check --base origin/main --strict
  notyet check src/chat --format json`,

  mutate: `notyet mutate [--base REF | --turn] [--format NAME]
  Makes each changed line wrong in a copy of the project, and lists what no test notices. It has \
no time budget.
  By default the change is what differs from HEAD.`,

  doctor: `notyet doctor [--scanner]
  Checks the install, then makes the hook fire on a planted fault in a scratch repository. Exit \
code 1 when something is wrong.

  --scanner    only say which scanner this program uses, and why`,

  uninstall: `notyet uninstall [--dry-run]
  Removes what init added, and notyet's state. A config or skill that you edited stays.`,

  review: `notyet review [PATH...] [scope] [options]
Looks over new code for bugs, needless complexity and security signals. The scopes and formats \
are those of check.

  --effort LEVEL    low, medium (default), high or max; the last two add less certain findings
  --focus NAME      bugs, simplify or security (repeatable)
  --fix             make the edits that are safe
  --comment         post the findings as one review of the branch's pull request, through gh
  --dry-run         show the diff of --fix, or the request of --comment, and do neither
  --strict          fail on any finding

  notyet review --base origin/main --effort high`,

  verify: `notyet verify [APP] [options]
Builds and starts the apps, drives their flows and the pages that the change reaches, and ends them.

  --open PATH       only open this page, and print its outline and the path of a screenshot
  --steps FILE|-    the same, after these steps
  --approve         keep the screenshots as the approved ones
  --base REF        take the change from the merge base, not from HEAD; --turn takes the agent's \
turn
  --format NAME     text (default) or json

  notyet verify web --open /settings`,

  run: `notyet run [APP] [--detach | --stop]
Builds and starts an app on a free port, prints its address and follows its log.

  --detach    leave it running, and return once it is ready
  --stop      end it`,

  skill: `notyet skill [APP] [--timeout SECONDS]
Finds how the project builds and starts, proves that by running it, and writes the config's apps \
and the skills that drive them.
APP is the name, the folder or the package of one app. One that cannot be proven is written as a \
commented draft, with exit code 1.

  --timeout SECONDS    how long a build or a start may print nothing before it is given up \
(default 120)

  notyet skill apps/web --timeout 600`,

  health: `notyet health [MODULE|PATH...] [--format text|json]
Totals every static finding in the repository by module and by rule, with the change since the \
last run. Given a module or a path,
it lists the findings there. Exit code 1 while any of them would block.`,

  new: `notyet new MODULE
Creates a module from the templates of the preset that init installed.

  notyet new billing
  notyet new billing/invoices    with the convex preset`,

  goal: `notyet goal set ["CMD"] [--health] | goal | goal clear
Sets, shows or clears a condition that holds the agent, across turns, until it is met.

  "CMD"       one shell line that exits with 0 when the work is done
  --health    the whole repository has no static finding

  notyet goal set "npx vitest run src/billing"`,

  rules: `notyet rules [test]
Lists the rules with their severity in this repository. With \`test\`, runs the valid and invalid \
cases of your own rules.`,

  explain: `notyet explain ID
  Says what a rule reports, why, and how to fix it.

  notyet explain llm-output-as-html`,

  hook: `notyet hook [--client NAME]
  Answers one event of the agent client, read as JSON from standard input. init registers it.`,
};

export const OVERVIEW = `notyet keeps a coding agent from saying "done" until its change is safe.

Usage: notyet COMMAND [options]

  init         install in this repository
  doctor       prove that the install works
  uninstall    undo init
  check        give the verdict on a change
  mutate       list the changed lines whose bugs no test would notice
  skill        find how the app starts, and teach the agent to drive it
  verify       start the app and drive its flows
  run          start the app and follow its log
  review       take a second look at a change
  health       total the findings of the whole repository
  new MODULE   create a module from the preset's templates
  goal         hold the agent until a condition is met
  rules        list the rules
  explain ID   read about one rule
  hook         answer an event of the agent client

  --help       this page; after a command, that command's
  --version

Examples
  notyet init && notyet doctor
  notyet check                       uncommitted changes
  notyet check --base origin/main    a branch, in CI
  notyet check --all --format json   the whole repository`;
