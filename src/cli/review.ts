import { selectionFor } from "../gates/review/selection.ts";
import { Failure } from "../model/failure.ts";
import { EFFORTS, FOCUSES } from "../model/rule.ts";
import { outcomeOf } from "../model/verdict.ts";
import { runStaticGates } from "../pipeline/static-gates.ts";
import { pullRequestOf } from "../system/git/github.ts";
import { resolveCommit } from "../system/git/queries.ts";
import { findRepo } from "../system/git/repo.ts";
import { oneOf, parse } from "./arguments.ts";
import { SHARED_OPTIONS } from "./check.ts";
import { scopeOf } from "./check-scope.ts";
import { comment } from "./comment.ts";
import { fixFiles } from "./fix.ts";
import { print, printError } from "./output.ts";
import { FORMATS, printVerdict } from "./report.ts";

const OPTIONS = {
  ...SHARED_OPTIONS,
  effort: { type: "string", default: "medium" },
  focus: { type: "string", multiple: true },
  comment: { type: "boolean" },
} as const;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, OPTIONS, Infinity);
  const format = oneOf("format", values.format, FORMATS);
  const focuses = values.focus?.map((focus) => oneOf("focus", focus, FOCUSES)) ?? FOCUSES;
  const review = selectionFor(oneOf("effort", values.effort, EFFORTS), focuses);
  const isDryRun = values["dry-run"];
  if (isDryRun && !values.fix && !values.comment)
    throw new Failure("usage", "--dry-run goes with --fix or --comment");
  const say = format === "text" ? print : printError;
  const repo = findRepo(process.cwd());
  const pull = values.comment ? pullRequestOf(repo) : undefined;
  const hasScope = values.turn || values.staged || values.all || values.file;
  const pullBase =
    pull && !hasScope
      ? [`origin/${pull.base}`, pull.base].find((name, at) => at > 0 || resolveCommit(repo, name))
      : undefined;
  const scope = await scopeOf(repo, { ...values, base: values.base ?? pullBase }, positionals);

  if (values.fix) await fixFiles(repo, scope, isDryRun, say);
  const verdict = await runStaticGates(scope.change, scope.policy, {
    repo,
    review,
    notChecked: scope.notChecked,
    gates: focuses.includes("security") ? ["security"] : [],
  });
  // Where the gate blocks a value, a milder remark on the same place adds nothing.
  const blocked = new Set(
    verdict.findings
      .filter(({ gate }) => gate === "security")
      .map(({ file, span }) => `${file} ${span.start}`),
  );
  verdict.findings = verdict.findings.filter(
    ({ gate, file, span }) => gate !== "review" || !blocked.has(`${file} ${span.start}`),
  );
  const code = printVerdict(
    verdict,
    scope,
    format,
    values.strict && verdict.findings.length > 0 ? "fail" : outcomeOf(verdict, values.strict),
  );
  if (pull) say(comment(pull, verdict.findings, scope.change, isDryRun));
  return code;
}
