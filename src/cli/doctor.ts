import { diagnose } from "../install/doctor.ts";
import { plain } from "../report/plain.ts";
import { findRepo } from "../system/repo.ts";
import { parse } from "./arguments.ts";
import { colors, EXIT, print } from "./output.ts";

export async function run(args: string[]): Promise<number> {
  parse(args, {});
  const diagnoses = await diagnose(findRepo(process.cwd()));
  for (const { ok, topic, detail } of diagnoses)
    print(`${ok ? colors.green("ok  ") : colors.red("FAIL")} ${topic.padEnd(9)} ${plain(detail)}`);
  const isWell = diagnoses.every(({ ok }) => ok);
  print(isWell ? "\nThe gate works." : "\nThe install needs attention.");
  return isWell ? EXIT.pass : EXIT.fail;
}
