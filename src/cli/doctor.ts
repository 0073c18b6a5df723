import { diagnose } from "../install/doctor.ts";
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

export async function run(args: string[]): Promise<number> {
  if (parse(args, { scanner: { type: "boolean" } }).values.scanner) {
    print(plain(await describeScanner()));
    return EXIT.pass;
  }
  const diagnoses = await diagnose(findRepo(process.cwd()));
  for (const { ok, topic, detail } of diagnoses)
    print(`${ok ? colors.green("ok  ") : colors.red("FAIL")} ${topic.padEnd(9)} ${plain(detail)}`);
  const isWell = diagnoses.every(({ ok }) => ok);
  print(isWell ? "\nThe gate works." : "\nThe install needs attention.");
  return isWell ? EXIT.pass : EXIT.fail;
}
