import * as v from "valibot";
import { parseDocument, visit } from "yaml";
import { templates } from "../../generated/templates.ts";
import { wholeRepo } from "../change/scopes.ts";
import { App } from "../config/flows.ts";
import type { Policy } from "../config/policy.ts";
import { runApps } from "../gates/runtime/index.ts";
import { type FoundApp, findApps, type Recipe } from "../install/find-apps.ts";
import { managed, textAt } from "../install/init.ts";
import { carryOut, writing } from "../install/plan.ts";
import { Failure } from "../model/failure.ts";
import { CONFIG } from "../model/layout.ts";
import { describeUnchecked, detailLines, plain } from "../report/plain.ts";
import { findRepo, type Repo } from "../system/repo.ts";
import { Store } from "../system/store.ts";
import { parse } from "./arguments.ts";
import { colors, EXIT, print, progress } from "./output.ts";
import { workingPolicy } from "./policies.ts";
import { printSteps } from "./steps.ts";

/** The first recipe with which the app starts. What a page then gets wrong is the app's fault, not the recipe's. */
async function provenRecipe({ name, kind, recipes }: FoundApp, repo: Repo, policy: Policy): Promise<Recipe | undefined> {
  for (const recipe of recipes) {
    const trial = { ...policy, ignores: () => true, config: { ...policy.config, apps: { [name]: v.parse(App, recipe) } } };
    const place = { repo, store: new Store(repo.gitDir), changed: [], carried: [], progress };
    const { findings, unchecked, apps } = await runApps(trial, trial, wholeRepo(repo), place, { apps: [name] });
    const faults = findings.filter(({ severity }) => severity === "block");
    const starts = !!apps[0]?.flows.length && (recipe.start !== undefined || faults.length + unchecked.length === 0);
    print(
      `${name} (${kind}): ${starts ? colors.green("starts") : colors.red("does not start")}${recipe.start ? ` with ${plain(recipe.start)}` : ""}`,
    );
    for (const line of [
      ...faults.flatMap((fault) => [plain(fault.message), ...detailLines(fault)]),
      ...unchecked.map(describeUnchecked),
    ])
      print(`  ${line}`);
    // Spelt out, the first page must stay a page. With no flow, an app may answer 404 there.
    const [first] = apps[0]?.flows[0]?.steps ?? [];
    if (starts) return first?.text === "open: /" ? { ...recipe, flows: { starts: [{ open: "/" }] } } : recipe;
  }
  return undefined;
}

function withApps(config: string, apps: Record<string, Recipe>): string {
  const hasSection = /^apps:/m.test(config);
  const document = parseDocument(hasSection ? config : "");
  document.set("apps", document.get("apps") ?? document.createNode({}));
  for (const [name, recipe] of Object.entries(apps)) {
    const node = document.createNode(recipe);
    visit(node, { Seq: (_, list) => void Object.assign(list, { flow: true }) });
    document.setIn(["apps", name], node);
  }
  const text = document.toString({ lineWidth: 0 }).replace(/\r?\n/g, config.includes("\r\n") ? "\r\n" : "\n");
  return hasSection ? text : `${config}${config && "\n"}${text}`;
}

export async function run(args: string[]): Promise<number> {
  parse(args, {});
  const repo = findRepo(process.cwd());
  const policy = await workingPolicy(repo);
  const known = policy.config.apps;
  const found = findApps(repo);
  const fresh = found.filter(
    ({ name, recipes }) =>
      !Object.hasOwn(known, name) && !Object.values(known).some(({ cwd }) => cwd === (recipes[0]?.cwd ?? ".")),
  );
  if (found.length + Object.keys(known).length === 0) throw new Failure("unknown-app", "no app was recognised");
  const proven: Record<string, Recipe> = {};
  for (const app of fresh) {
    const recipe = await provenRecipe(app, repo, policy);
    if (recipe) proven[app.name] = recipe;
  }
  const names = Object.keys({ ...known, ...proven });
  const skillOf = (name: string): string =>
    templates.runSkill
      .replaceAll("__app__", name)
      .replace("__kind__", found.find((app) => app.name === name)?.kind ?? "this project's app");
  const steps = [
    ...(Object.keys(proven).length > 0 ? [writing(repo, CONFIG, withApps(textAt(repo, CONFIG) ?? "", proven))] : []),
    ...names.map((name) => managed(repo, `.claude/skills/run-${name}/SKILL.md`, skillOf(name))),
    ...(names.length > 0 ? [managed(repo, ".claude/skills/verifier-notyet/SKILL.md", templates.verifierSkill)] : []),
  ];
  carryOut(repo, steps);
  printSteps(steps, false);
  return fresh.every(({ name }) => name in proven) ? EXIT.pass : EXIT.fail;
}
