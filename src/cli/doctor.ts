import { type Diagnosis, diagnose } from "../install/doctor.ts";
import { groupBy } from "../model/maps.ts";
import { plain } from "../report/plain.ts";
import { type Engine, engineFor } from "../syntax/engine.ts";
import { GRAMMARS, type Grammar } from "../syntax/scanner.ts";
import { findRepo } from "../system/git/repo.ts";
import { describeBuild } from "../system/self.ts";
import { parse } from "./arguments.ts";
import { colors, EXIT, print } from "./output.ts";

async function describeScanner(): Promise<string> {
  const engines = new Map<Grammar, Engine>();
  for (const grammar of GRAMMARS) engines.set(grammar, await engineFor(grammar));
  const groups = [...groupBy(engines, ([, { name, why }]) => `${name}, because ${why}`)];
  const parts = groups.map(([how, members]) =>
    groups.length > 1 ? `${members.map(([grammar]) => grammar).join(", ")}: ${how}` : how,
  );
  return `${parts.join("; ")} (${describeBuild()})`;
}

function labelOf({ ok, isGap }: Diagnosis): string {
  if (!ok) return colors.red("FAIL");
  return isGap ? colors.yellow("warn") : colors.green("ok  ");
}

export async function run(args: string[]): Promise<number> {
  if (parse(args, { scanner: { type: "boolean" } }).values.scanner) {
    print(plain(await describeScanner()));
    return EXIT.pass;
  }
  const diagnoses = await diagnose(findRepo(process.cwd()));
  for (const one of diagnoses) print(`${labelOf(one)} ${one.topic.padEnd(9)} ${plain(one.detail)}`);
  const isWell = diagnoses.every(({ ok }) => ok);
  const works = diagnoses.some(({ isGap }) => isGap)
    ? "The gate holds, but the project has tests that no command runs."
    : "The gate works.";
  print(`\n${isWell ? works : "The install needs attention."}`);
  return isWell ? EXIT.pass : EXIT.fail;
}
