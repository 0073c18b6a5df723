import { init, planInit } from "../install/init.ts";
import { LAUNCHER } from "../model/layout.ts";
import { plain } from "../report/plain.ts";
import { findRepo } from "../system/repo.ts";
import { parse } from "./arguments.ts";
import { colors, EXIT, print } from "./output.ts";
import { printSteps } from "./steps.ts";

export async function run(args: string[]): Promise<number> {
  const { values } = parse(args, { "dry-run": { type: "boolean", default: false } });
  const repo = findRepo(process.cwd());
  const steps = planInit(repo);
  const configError = values["dry-run"] ? undefined : await init(repo, steps);
  printSteps(steps, values["dry-run"]);
  if (values["dry-run"]) return EXIT.pass;
  if (configError) print(`\n${colors.yellow("The config is not valid:")} ${plain(configError)}`);
  print(`\nnotyet is installed. Start Claude Code in the repository's root; \`${LAUNCHER} doctor\` proves the install.`);
  return EXIT.pass;
}
