import { posix } from "node:path";
import { workingGateFiles } from "../change/gate-files.ts";
import { type CustomRule, type RuleTest, readRuleTests } from "../config/custom-rules.ts";
import { ruleFoldersOf } from "../config/policy.ts";
import { Failure } from "../model/failure.ts";
import { count, plain } from "../report/plain.ts";
import { engineFor } from "../syntax/engine.ts";
import { findRepo } from "../system/git/repo.ts";
import { colors, EXIT, print } from "./output.ts";
import { workingPolicy } from "./policies.ts";

async function failuresOf({ grammar, matcher }: CustomRule, tests: RuleTest[]): Promise<string[]> {
  if (!tests.some(({ invalid }) => invalid.length > 0))
    return ["it has no `invalid` case, so nothing shows that it can match"];
  const { parse } = await engineFor(grammar);
  const isWrong = (side: "valid" | "invalid", code: string): boolean => {
    const tree = parse(code);
    const matches = tree.root.findAll(matcher).length > 0;
    tree.close();
    return matches === (side === "valid");
  };
  return tests.flatMap((test) =>
    (["valid", "invalid"] as const).flatMap((side) =>
      test[side].flatMap((code, at) => {
        const fault = side === "valid" ? "matches this valid case" : "misses this invalid case";
        return isWrong(side, code)
          ? [
              `${test.source.path}:${test.source.lineOf([side, at])}: it ${fault}: ` +
                `${code.trim().split("\n")[0]}`,
            ]
          : [];
      }),
    ),
  );
}

export async function testRules(): Promise<number> {
  const repo = findRepo(process.cwd());
  const { config, customRules } = await workingPolicy(repo);
  if (customRules.length === 0)
    throw new Failure(
      "usage",
      "there is no rule to test: the config's `ruleDirs` names the folders of your own",
    );
  // `ast-grep new` puts the tests beside the folder of the rules.
  const folders = ruleFoldersOf(config).flatMap((folder) => [
    folder,
    posix.join(folder, "../rule-tests"),
  ]);
  const tests = readRuleTests(workingGateFiles(repo, folders), folders);
  const stray = tests.find((test) => !customRules.some(({ id }) => id === test.id));
  if (stray) throw stray.source.failure(["id"], `no rule is named \`${stray.id}\``);

  let failed = 0;
  for (const rule of customRules) {
    const failures = await failuresOf(
      rule,
      tests.filter(({ id }) => id === rule.id),
    );
    failed += Number(failures.length > 0);
    print(
      [
        `${failures.length > 0 ? colors.red("FAIL") : colors.green("ok  ")} ${rule.id}`,
        ...failures.map(plain),
      ].join("\n     "),
    );
  }
  print(`\n${count(customRules.length, "rule")}, ${failed} failed`);
  return failed > 0 ? EXIT.fail : EXIT.pass;
}
