import { planUninstall, uninstall } from "../install/uninstall.ts";
import { findRepo } from "../system/git/repo.ts";
import { parse } from "./arguments.ts";
import { EXIT, print } from "./output.ts";
import { printSteps } from "./steps.ts";

export async function run(args: string[]): Promise<number> {
  const { values } = parse(args, { "dry-run": { type: "boolean", default: false } });
  const repo = findRepo(process.cwd());
  const steps = await planUninstall(repo);
  if (!values["dry-run"]) await uninstall(repo, steps);
  printSteps(steps, values["dry-run"]);
  if (steps.every((step) => step.action === "keep")) print("notyet is not installed here.");
  else if (!values["dry-run"]) print("\nnotyet is uninstalled. Nothing is being checked any more.");
  return EXIT.pass;
}
