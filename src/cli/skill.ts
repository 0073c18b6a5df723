import { posix } from "node:path";
import { isService } from "../config/flows.ts";
import type { Policy } from "../config/policy.ts";
import { planAppSkills } from "../install/apps/app-skills.ts";
import { withOutcomes } from "../install/apps/config-edit.ts";
import { type FoundApp, findApps } from "../install/apps/find-apps.ts";
import { type Attempt, type Outcome, prove } from "../install/apps/prove.ts";

import { carryOut, type Step, textAt, writing } from "../install/plan.ts";
import { Failure } from "../model/failure.ts";
import { CONFIG } from "../model/layout.ts";
import { describeUnchecked, detailLines, plain } from "../report/plain.ts";
import { findRepo } from "../system/git/repo.ts";
import { oneOf, parse } from "./arguments.ts";
import { colors, EXIT, print, printError } from "./output.ts";
import { workingPolicy } from "./policies.ts";
import { printSteps } from "./steps.ts";
import { timingLines } from "./timings.ts";

const VERDICTS = {
  sound: colors.green("starts"),
  faulty: colors.yellow("starts, but a page has faults,"),
  failed: colors.red("does not start"),
};

const folderOf = (path: string): string => posix.normalize(path).replace(/(?<=.)\/$/, "");

/**
 * An agent that runs this for minutes needs signs of life as much as a person does, so they do not
 * depend on a terminal.
 */
const progress = (line: string): void => printError(colors.dim(plain(line)));

/** The name under which the config has an app already. */
function knownName({ name, space }: FoundApp, { config }: Policy): string | undefined {
  if (Object.hasOwn(config.apps, name)) return name;
  return Object.entries(config.apps).find(
    ([, app]) => !isService(app) && folderOf(app.cwd) === space.folder,
  )?.[0];
}

/** The app of that name, folder or package. */
function chosen(given: string, found: FoundApp[], policy: Policy): FoundApp[] {
  const match = found.find(
    ({ space }) =>
      space.folder === folderOf(given) || space.manifest("package.json").name === given,
  );
  const names = [
    ...new Set([...found.map(({ name }) => name), ...Object.keys(policy.config.apps)]),
  ];
  if (match && !names.includes(given)) return [match];
  const name = oneOf("app", given, names);
  return found.filter((app) => app.name === name);
}

function printAttempt({ name, kind }: FoundApp, { recipe, trials, verdict }: Attempt): void {
  print(
    `${name} (${kind}): ${VERDICTS[verdict]}${recipe.start ? ` with ${plain(recipe.start)}` : ""}`,
  );
  for (const { faults, unchecked } of trials) {
    const lines = faults.flatMap((fault) => [plain(fault.message), ...detailLines(fault)]);
    for (const line of [...lines, ...unchecked.map(describeUnchecked)]) print(`  ${line}`);
  }
}

function printOutcome({
  name,
  isProven,
  entries,
  notes,
  obstacles,
  advice,
  seconds,
}: Outcome): void {
  const { setup, flows = {} } = entries[name] ?? {};
  const pages = Object.values(flows).flatMap((steps) =>
    steps.flatMap((step) => ("open" in step ? String(step.open) : [])),
  );
  if (!isProven)
    print(
      `${name} is not proven, so ${CONFIG} has it as a draft` +
        (obstacles[0] ? `: ${plain(obstacles[0])}` : ""),
    );
  if (isProven && setup) print(`  Each run gets a new database from: ${plain(setup)}`);
  if (isProven && pages.length > 0) print(`  Each run opens ${plain(pages.join(" and "))}`);
  for (const line of [...notes, ...advice]) print(`  ${plain(line)}`);
  if (isProven)
    for (const line of timingLines({ key: `apps.${name}`, seconds })) print(`  ${line}`);
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { timeout: { type: "string", default: "120" } }, 1);
  const patience = Number(values.timeout);
  if (!(patience > 0 && Number.isFinite(patience)))
    throw new Failure("usage", "--timeout takes a number of seconds");
  const repo = findRepo(process.cwd());
  const policy = await workingPolicy(repo);
  const known = Object.entries(policy.config.apps);
  const found = findApps(repo);
  if (found.length + known.length === 0) throw new Failure("unknown-app", "no app was recognised");

  const kinds = new Map(
    known.filter(([, app]) => !isService(app)).map(([name]) => [name, "this project's app"]),
  );
  for (const app of found) {
    const name = knownName(app, policy);
    if (name) kinds.set(name, app.kind);
  }
  const takenNames = [...known.map(([name]) => name), ...found.map(({ name }) => name)];
  const wanted = positionals[0] === undefined ? found : chosen(positionals[0], found, policy);
  const fresh = wanted.filter((app) => !knownName(app, policy));
  if (fresh.length > 1)
    progress(`Trying ${fresh.map(({ name }) => name).join(", ")}. \`skill APP\` tries one.`);

  let configStep: Step | undefined;
  for (const app of fresh) {
    const outcome = await prove(app, takenNames, { repo, policy, patience, progress }, (made) =>
      printAttempt(app, made),
    );
    printOutcome(outcome);
    if (outcome.isProven) kinds.set(app.name, app.kind);
    takenNames.push(...Object.keys(outcome.entries));
    // Written at once, so that an interruption of a later app's trial does not lose it.
    const step = writing(repo, CONFIG, withOutcomes(textAt(repo, CONFIG) ?? "", [outcome]));
    carryOut(repo, [step]);
    if (!configStep || configStep.action === "unchanged") configStep = step;
  }
  const skills = await planAppSkills(repo, kinds);
  carryOut(repo, skills);
  printSteps(configStep ? [configStep, ...skills] : skills, false);
  return fresh.every(({ name }) => kinds.has(name)) ? EXIT.pass : EXIT.fail;
}
