import { manuals } from "../../generated/manuals.ts";
import { parse } from "./arguments.ts";
import { colors, EXIT, print } from "./output.ts";
import { policyHere } from "./policies.ts";

export async function run(args: string[]): Promise<number> {
  parse(args, {});
  const { config } = policyHere();
  const width = Math.max(...manuals.map(({ id }) => id.length));
  for (const { id, gate, severity, title } of manuals) {
    print(`${colors.bold(id.padEnd(width))}  ${gate.padEnd(9)}  ${(config.rules[id] ?? severity).padEnd(8)}  ${title}`);
  }
  return EXIT.pass;
}
