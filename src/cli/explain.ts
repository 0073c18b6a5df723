import { manuals } from "../../generated/manuals.ts";
import { manualOf } from "../gates/findings.ts";
import { Failure } from "../model/failure.ts";
import { oneOf, parse } from "./arguments.ts";
import { colors, EXIT, print } from "./output.ts";

const indented = (code: string): string => code.trimEnd().replace(/^/gm, "    ");

export async function run(args: string[]): Promise<number> {
  const [id] = parse(args, {}, 1).positionals;
  if (id === undefined) throw new Failure("usage", "explain needs a rule id; `notyet rules` lists them");
  const manual = manualOf(
    oneOf(
      "rule",
      id,
      manuals.map((one) => one.id),
    ),
  );
  const sections = [
    `${colors.bold(manual.id)}: ${manual.title} (${[manual.gate, manual.severity, manual.cwe].filter(Boolean).join(", ")})`,
    `${colors.bold("Why")}\n  ${manual.why}`,
    `${colors.bold("Reports")}\n  ${manual.reports}`,
    `${colors.bold("Leaves alone")}\n  ${manual.leaves}`,
    `${colors.bold("Fix")}\n  ${manual.fix}`,
    ...manual.examples.map(
      ({ file, bad, good }) => `${colors.red(`Faulty ${file}`)}\n${indented(bad)}\n${colors.green("Fixed")}\n${indented(good)}`,
    ),
  ];
  print(sections.join("\n\n"));
  return EXIT.pass;
}
