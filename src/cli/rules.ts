import { manualsOf } from "../gates/manuals.ts";
import { plain } from "../report/plain.ts";
import { oneOf, parse } from "./arguments.ts";
import { colors, EXIT, print } from "./output.ts";
import { policyHere } from "./policies.ts";

export async function run(args: string[]): Promise<number> {
  const [action] = parse(args, {}, 1).positionals;
  if (action !== undefined && oneOf("action", action, ["test"]))
    return (await import("./rules-test.ts")).testRules();
  const policy = await policyHere();
  const manuals = manualsOf(policy);
  const width = Math.max(...manuals.map(({ id }) => id.length));
  for (const { id, gate, severity, title } of manuals) {
    print(
      `${colors.bold(id.padEnd(width))}  ${gate.padEnd(12)}  ` +
        `${(policy.config.rules[id] ?? severity).padEnd(8)}  ${plain(title)}`,
    );
  }
  return EXIT.pass;
}
