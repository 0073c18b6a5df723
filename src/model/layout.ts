/** Where notyet's files stand in a repository. */
export const CONFIG = ".claude/notyet.yaml";
export const CONFIG_SCHEMA = ".claude/notyet.schema.json";
export const REPORT = ".claude/notyet-report.md";
export const EVIDENCE = ".claude/notyet-evidence";
export const SCREENSHOTS = ".claude/notyet/screenshots";
export const LAUNCHER = ".claude/hooks/notyet.sh";
/** From the root of the plugin for Claude Code. */
export const PLUGIN_LAUNCHER = "hooks/notyet.sh";
export const BINARY = ".claude/hooks/notyet";
export const WINDOWS_BINARY = ".claude/hooks/notyet.exe";
export const PORTABLE = ".claude/hooks/notyet.mjs";
export const SKILL = ".claude/skills/notyet/SKILL.md";
export const REVIEW_SKILL = ".claude/skills/notyet-review/SKILL.md";
export const GOAL_SKILL = ".claude/skills/notyet-goal/SKILL.md";

const OWN_OUTPUT = new Set([REPORT, BINARY, WINDOWS_BINARY]);
const NOT_THE_PROJECT =
  /(^|\/)(node_modules|site-packages)\/|^\.claude\/(worktrees|notyet-evidence)\//;

/**
 * False for installed dependencies, other worktrees and notyet's own output, also where nobody
 * ignored them.
 */
export function belongsToProject(path: string): boolean {
  return !OWN_OUTPUT.has(path) && !NOT_THE_PROJECT.test(path);
}

export function isInside(path: string, folder: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}

export const isFlowFile = (path: string): boolean => /\.flow\.ya?ml$/.test(path);
