import { CLIENTS } from "../clients/index.ts";
import { findApps } from "../install/apps/find-apps.ts";
import { proposeGuards } from "../install/guard-proposal.ts";
import { init, planInit } from "../install/init.ts";
import { languagesRead } from "../install/languages-read.ts";
import { textAt } from "../install/plan.ts";
import { PRESET_NAMES, withPreset } from "../install/presets.ts";
import { CONFIG, PORTABLE } from "../model/layout.ts";
import { plain } from "../report/plain.ts";
import { isIgnored } from "../system/git/queries.ts";
import { findRepo, type Repo } from "../system/git/repo.ts";
import { launcherOf } from "../system/launcher.ts";
import { oneOf, parse } from "./arguments.ts";
import { scanOnce } from "./first-scan.ts";
import { colors, EXIT, print } from "./output.ts";
import { recordFailures } from "./record.ts";
import { printSteps } from "./steps.ts";

function wordOnTeammates(repo: Repo, hasPortable: boolean): string {
  if (!hasPortable)
    return (
      "The binary is not committed. Teammates need their own, or the portable build, " +
      "which `init --portable` adds for you to commit."
    );
  if (isIgnored(repo, PORTABLE))
    return `Git ignores ${PORTABLE}, so teammates are not gated until it is committed.`;
  return process.platform === "win32"
    ? `Commit ${PORTABLE}. Each teammate then runs its init once.`
    : "Commit .claude/, and every clone with Node 20+, Deno or Bun is gated.";
}

function suggestSkill(repo: Repo): void {
  const apps = findApps(repo);
  const [first, second] = apps;
  if (!first) return;
  const all = apps.map(({ name, kind }) => `${name} (${kind})`).join(", ");
  const seen = second ? `These look like apps: ${all}` : `This looks like ${first.kind}`;
  const command = `${plain(launcherOf(repo))} skill${second ? " [APP]" : ""}`;
  print(`${seen}. To have each change verified in the running app: ${command}`);
}

async function suggestGuards(repo: Repo): Promise<void> {
  for (const line of await proposeGuards(repo)) print(plain(line));
}

export async function run(args: string[]): Promise<number> {
  const flag = { type: "boolean", default: false } as const;
  const { values } = parse(args, {
    "dry-run": flag,
    portable: flag,
    record: flag,
    "git-hook": flag,
    client: { type: "string", multiple: true, default: [] },
    preset: { type: "string" },
  });
  const repo = findRepo(process.cwd());
  const preset =
    values.preset === undefined ? undefined : oneOf("preset", values.preset, PRESET_NAMES);
  const known = CLIENTS.map(({ name }) => name);
  const plan = await planInit(repo, {
    wantsPortable: values.portable,
    wantsGitHook: values["git-hook"],
    clientNames: values.client.map((name) => oneOf("client", name, known)),
  });
  const steps = preset ? withPreset(repo, plan, preset) : plan;
  if (values["dry-run"]) {
    printSteps(steps, true);
    await suggestGuards(repo);
    return EXIT.pass;
  }
  const configError = await init(repo, steps, () => {
    printSteps(steps, false);
    return recordFailures(repo, values.record);
  });
  if (configError) print(`\n${colors.yellow("The config is not valid:")} ${plain(configError)}`);
  else await scanOnce(repo);
  print(
    "\nnotyet is installed. Start Claude Code in the repository's root. " +
      `To prove the install: ${plain(launcherOf(repo))} doctor`,
  );
  for (const sentence of languagesRead(repo)) print(sentence);
  if (!/^apps:/m.test(textAt(repo, CONFIG) ?? "")) suggestSkill(repo);
  await suggestGuards(repo);
  print(
    wordOnTeammates(
      repo,
      steps.some(({ path }) => path === PORTABLE),
    ),
  );
  return EXIT.pass;
}
