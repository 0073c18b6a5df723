// The hooks and the security gate, as whole processes, on published TypeScript and on a generated
// repository.
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  commit,
  copySource,
  HEADING,
  MACHINE,
  medians,
  NOTYET,
  peer,
  row,
  run,
  SOURCES,
  scratchRepo,
} from "./support.ts";

const ROUNDS = 21;
const LINE_REGEX = ["node", join(import.meta.dirname, "line-regex-hook.mjs")];
const ESLINT_CONFIG = `module.exports = [{ files: ["**/*.ts"], languageOptions: { parser: require(${JSON.stringify(peer("@typescript-eslint/parser/dist/index.js"))}) }, linterOptions: { noInlineConfig: true } },
  require(${JSON.stringify(peer("eslint-plugin-security"))}).configs.recommended, require(${JSON.stringify(peer("eslint-plugin-no-unsanitized"))}).configs.recommended];`;
const STOP = { hook_event_name: "Stop" };

function installed(fill: (repo: string) => void): string {
  const repo = scratchRepo();
  fill(repo);
  run([NOTYET, "init"], repo);
  writeFileSync(join(repo, "eslint.config.cjs"), ESLINT_CONFIG);
  commit(repo);
  return repo;
}

const hookIn = (repo: string): string[] => [join(repo, ".claude/hooks/notyet.sh"), "hook"];
const inputOf = (repo: string, event: object) => ({
  input: JSON.stringify({ session_id: "bench", cwd: repo, ...event }),
});

function send(command: string[], repo: string, event: object): number {
  const { ms, stdout } = run(command, repo, inputOf(repo, event));
  if (stdout) throw new Error(`${command[0]} did not pass quietly: ${stdout}`);
  return ms;
}

let edits = 0;

/** Starts a turn in which these files get content that no cache has seen. */
function turn(repo: string, files: string[]): void {
  send(hookIn(repo), repo, STOP);
  send(hookIn(repo), repo, { hook_event_name: "UserPromptSubmit", prompt: "go" });
  for (const file of files)
    appendFileSync(
      join(repo, file),
      `\nexport const later${++edits} = (delay: number) => setTimeout(() => delay, ${edits});\n`,
    );
}

function peakMegabytes(command: string[], cwd: string, stdin = ""): number {
  return (
    (Bun.spawnSync(command, { cwd, stdin: Buffer.from(stdin), stdout: "ignore" }).resourceUsage
      ?.maxRSS ?? Infinity) /
    2 ** 20
  );
}

const published = installed((repo) => {
  for (const name of SOURCES) copySource(name, join(repo, "src", name.replace(/\W/g, "")));
  writeFileSync(join(repo, "package.json"), '{ "name": "bench" }');
});
const sources = run(["git", "ls-files", "src/*.ts"], published).stdout.trim().split("\n");
const ten = sources.filter((_, at) => at % Math.ceil(sources.length / 10) === 0);
const linesIn = (files: string[]): number =>
  files.reduce(
    (sum, file) => sum + readFileSync(join(published, file), "utf8").split("\n").length,
    0,
  );
console.log(
  `${MACHINE}; ${sources.length} files of ${linesIn(sources)} lines, of which the ten edited ones have ${linesIn(ten)}\n\n${HEADING}`,
);

function compareHook(
  name: string,
  files: (round: number) => string[],
  eventOf: (file: string) => object,
  target: number,
): number {
  let round = 0;
  const ours = (): number => {
    turn(published, files(++round));
    return send(hookIn(published), published, eventOf(files(round)[0] ?? ""));
  };
  const [own = 0, other = 0] = medians(ROUNDS, ours, () =>
    send(LINE_REGEX, published, eventOf(files(round)[0] ?? "")),
  );
  row(`${name}, beside the line-regex hook`, own, other, target);
  run(["git", "checkout", "--quiet", "."], published);
  return own;
}

compareHook(
  "idle stop",
  () => [],
  () => STOP,
  0.25,
);
const edited = (file: string): object => ({
  hook_event_name: "PostToolUse",
  tool_name: "Edit",
  tool_input: { file_path: join(published, file) },
});
compareHook(
  "check after one edit",
  (round) => ten.slice(round % ten.length).slice(0, 1),
  edited,
  0.25,
);
const tenFiles = compareHook(
  "stop after edits to 10 files",
  () => ten,
  () => STOP,
  0.8,
);
const [eslint = 0] = medians(
  5,
  () => run(["node", peer("eslint/bin/eslint.js"), ...ten], published, {}, [0, 1]).ms,
);
row("the same, beside ESLint with its security plugins", tenFiles, eslint, 1 / 7);

const CHECK_ALL = [NOTYET, "check", "--all", "--gate", "security"];
const forget = (repo: string): void =>
  rmSync(join(repo, ".git/notyet"), { recursive: true, force: true });
const warmCheck = (repo: string): number => run(CHECK_ALL, repo, {}, [0, 1, 3]).ms;
const coldCheck = (repo: string): number => {
  forget(repo);
  return warmCheck(repo);
};
const fallow = (): number =>
  run([peer(".bin/fallow"), "security", "--no-cache"], published, {}, [0, 1]).ms;
const [cold = 0, warm = 0, theirs = 0] = medians(
  7,
  () => coldCheck(published),
  () => warmCheck(published),
  fallow,
);
row("`check --all --gate security`, beside `fallow security`", cold, theirs, 1);
row("the same when warm, beside itself cold", warm, cold, 1 / 5);

turn(published, ten);
row(
  "memory of a stop, beside its limit",
  peakMegabytes(hookIn(published), published, inputOf(published, STOP).input),
  100,
  1,
  "MB",
);
forget(published);
row(
  "memory of the whole check, beside its limit",
  peakMegabytes(CHECK_ALL, published),
  400,
  1,
  "MB",
);

const fileAt = (at: number): string => `src/m${at % 500}/f${at}.ts`;
const generated = (count: number): string =>
  installed((repo) => {
    for (let at = 0; at < count; at++) {
      if (at < 500) mkdirSync(join(repo, `src/m${at}`), { recursive: true });
      writeFileSync(
        join(repo, fileAt(at)),
        `export function show${at}(el: Element) {\n  el.${at % 10 ? "textContent" : "innerHTML"} = "item ${at}";\n}\n`,
      );
    }
  });
const [small, large] = [generated(5000), generated(50_000)];
const stopInLarge = (): number => {
  turn(large, [fileAt(1), fileAt(2), fileAt(3)]);
  return send(hookIn(large), large, STOP);
};
const [stop = 0, status = 0] = medians(11, stopInLarge, () => run(["git", "status"], large).ms);
row("a stop in 50,000 files, beside `git status`", stop, status, 1.5);
const [once = 0, tenfold = 0] = medians(
  3,
  () => coldCheck(small),
  () => coldCheck(large),
);
row("the whole check of 50,000 files, beside 5,000", tenfold, once, 12);
