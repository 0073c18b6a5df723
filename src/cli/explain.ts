import { manualsOf } from "../gates/manuals.ts";
import { Failure } from "../model/failure.ts";
import { plain } from "../report/plain.ts";
import { oneOf, parse } from "./arguments.ts";
import { colors, EXIT, print } from "./output.ts";
import { policyHere } from "./policies.ts";

const indented = (code: string): string => code.trimEnd().replace(/^/gm, "    ");

export async function run(args: string[]): Promise<number> {
  const [id] = parse(args, {}, 1).positionals;
  if (id === undefined)
    throw new Failure("usage", "explain needs a rule id; `notyet rules` lists them");
  const manuals = manualsOf(await policyHere());
  const ids = manuals.map((one) => one.id);
  const { title, gate, severity, cwe, why, reports, leaves, fix, examples } = manuals[
    ids.indexOf(oneOf("rule", id, ids))
  ] as (typeof manuals)[0];
  const prose = Object.entries({
    Why: why,
    Reports: reports,
    "Leaves alone": leaves,
    Fix: fix,
  }).filter(([, text]) => text);
  const sections = [
    `${colors.bold(id)}: ${plain(title)} (${[gate, severity, cwe].filter(Boolean).join(", ")})`,
    ...prose.map(([heading, text]) => `${colors.bold(heading)}\n  ${plain(text)}`),
    ...examples.map(
      ({ file, bad, good }) =>
        `${colors.red(`Faulty ${file}`)}\n${indented(bad)}\n` +
        `${colors.green("Fixed")}\n${indented(good)}`,
    ),
  ];
  print(sections.join("\n\n"));
  return EXIT.pass;
}
