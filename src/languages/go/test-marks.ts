import type { Program } from "../../flow/index.ts";
import { regex } from "../../model/regex.ts";
import { contains, type Node } from "../../syntax/node.ts";
import type { Claim, Mark } from "../contract/tests.ts";
import { conditionOf, earlyReturns, skipAt } from "../test-reading.ts";
import { argumentsAt, calleeName, callsIn, isHandle, isOfTest, isOwn } from "./test-calls.ts";

const PLATFORM_TAG = regex`
  ^(?:aix|android|darwin|dragonfly|\w+bsd|illumos|ios|js|linux|plan9|solaris|wasip1|windows|zos|unix
  |386|amd64|arm(?:64)?|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm|cgo|gc|gccgo|race|go1\.\d+)$
`;

/** A tag that is not negated must be asked for, so a plain `go test` leaves the file out. */
function buildTags({ root }: Program): Mark[] {
  const start = root.child("package_clause")?.start ?? 0;
  return root
    .comments()
    .filter((comment) => comment.start < start)
    .flatMap(({ text, span }) => {
      const constraint = /^\/\/(?:go:build| \+build) (.*)/.exec(text)?.[1] ?? "";
      const words = constraint.replace(/!\([^)]*\)/g, "").match(/!?[\w.]+/g) ?? [];
      const tag = words.find((word) => !word.startsWith("!") && !PLATFORM_TAG.test(word));
      const what = `is built only with the tag \`${tag}\``;
      return tag ? [{ span, what, hasCondition: tag !== "ignore" }] : [];
    })
    .slice(0, 1);
}

function idleMain({ root }: Program): Mark[] {
  const [main] = root.findAll({
    kind: "function_declaration",
    has: { field: "name", regex: "^TestMain$" },
  });
  const runner = main?.field("parameters")?.children[0];
  if (!main || !runner?.text.endsWith(".M")) return [];
  const names = main.field("body")?.findAll({ kind: "identifier" }) ?? [];
  return names.some(({ text }) => text === runner.field("name")?.text)
    ? []
    : [{ span: runner.span, what: "is not run by `TestMain`" }];
}

export const marksOfFile = (program: Program): Mark[] => [
  ...buildTags(program),
  ...idleMain(program),
];

function skipsAt(program: Program, call: Node): Mark[] {
  const name = calleeName(call);
  if (/^Skip(?:f|Now)?$/.test(name) && isOfTest(call)) {
    const arm = call.closest(new Set(["expression_case", "default_case", "communication_case"]));
    return skipAt(program, call, conditionOf(program, call) ?? arm?.parent?.field("value") ?? arm);
  }
  // Such a helper's name tells its condition.
  const isHelper = /^(?:maybe)?skip/i.test(name) && argumentsAt(call).some(isHandle);
  return isHelper ? skipAt(program, call, call) : [];
}

export function marksIn(program: Program, fn: Node, claims: Claim[]): Mark[] {
  const calls = callsIn(fn).filter((call) => isOwn(call, fn));
  const skips = calls.flatMap((call) => skipsAt(program, call));
  if (!/\breturn\b/.test(fn.text)) return skips;
  // A branch that has failed, skipped or asserted may well end the test.
  const branches = fn.findAll({ kind: "if_statement" });
  const isConcluded = ({ span }: Mark): boolean =>
    branches.some(
      (branch) =>
        contains(branch, span) &&
        (claims.some(({ node }) => contains(branch, node)) || /\.Skip/.test(branch.text)),
    );
  return [...skips, ...earlyReturns(program, fn, claims).filter((mark) => !isConcluded(mark))];
}
