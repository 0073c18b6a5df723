import type { Program } from "../../../flow/index.ts";
import type { Finding, Span } from "../../../model/finding.ts";
import { regex } from "../../../model/regex.ts";
import { wordsOf } from "../../../secrets/names.ts";
import { anyKind, contains, type Node } from "../../../syntax/node.ts";
import { normalForm } from "../../../syntax/normal-form.ts";
import { findingOf } from "../../findings.ts";
import type { Edit } from "../edits.ts";
import { beyond, findIn, type Reading } from "./reading.ts";
import { shownTitle } from "./shown-values.ts";

/** The words of code that wires a program to its surroundings, which rightly differ in a test. */
const SET_UP = regex`
  \b(?:log|logs|logger|logging|console|print|warn|warning|warnings|debug|silent|verbose|morgan|pino
  |config|configure|configuration|settings|setup|bootstrap|dotenv|env|listen|port|sentry|telemetry
  |analytics|tracing|metrics|devtools|database|db|dsn|uri|url|connect|pool|rate limit|limiter
  |(?:create|build|make|init|start|run) (?:app|application|server))\b|^main$
`;
const DEEPEST = 3;

const isSetUpName = (name: string | undefined): boolean => SET_UP.test(wordsOf(name ?? ""));

interface Probe {
  form: string;
  code: string;
  span: Span;
}

/** The name that a node's value is given: a variable's, a key's or a called function's. */
function holderName(program: Program, node: Node): string | undefined {
  const { dialect } = program;
  const call = program.call(node);
  const callee = call && (program.method(call)?.name ?? program.nameOf(call.callee));
  return dialect.assignment(node)?.target.text ?? dialect.entry(node)?.key ?? callee;
}

/** Whether all that a branch does is set-up. One that returns decides its function's result. */
function onlySetsUp({ program, framework }: Reading, branch: Node, test: Node): boolean {
  const { kinds } = program.dialect;
  const scope = branch.closest(kinds.function);
  const acts = branch
    .findAll(anyKind([framework.kinds.call, ...kinds.assignment, ...kinds.return]))
    .filter((act) => !contains(test, act) && act.closest(kinds.function) === scope);
  const outermost = acts.filter((act) => !acts.some((one) => one !== act && contains(one, act)));
  const setsUp = (act: Node): boolean =>
    !kinds.return.has(act.kind) &&
    act
      .findAll(anyKind([...kinds.name, ...framework.kinds.memberName]))
      .some((name) => !contains(test, name) && isSetUpName(name.text) && name.text !== "env");
  return outermost.length > 0 ? outermost.every(setsUp) : setsUp(branch);
}

/** The places at which a probe's answer decides something other than set-up. */
function decisionsOf(reading: Reading, probe: Node, depth = 0): Node[] {
  const { program } = reading;
  const { dialect } = program;
  const fn = probe.closest(dialect.kinds.function);
  if (fn && isSetUpName(dialect.functionName(fn)?.text)) return [];
  for (let node = probe.parent; node && !dialect.kinds.block.has(node.kind); node = node.parent) {
    const test = dialect.kinds.branch.has(node.kind) ? dialect.branch(node)?.test : undefined;
    if (test && contains(test, probe) && onlySetsUp(reading, node, test)) return [];
    const target = dialect.assignment(node)?.target;
    const flag = target && /test/i.test(target.text) ? program.bindings.of(target) : undefined;
    if (flag && target && depth < DEEPEST)
      return program.root
        .findAll(anyKind(dialect.kinds.name))
        .filter((name) => name.text === target.text && name !== target)
        .filter(
          (name) => program.bindings.of(name) === flag && !name.parent?.kind.includes("export"),
        )
        .flatMap((read) => decisionsOf(reading, read, depth + 1));
    if (isSetUpName(holderName(program, node))) return [];
  }
  return [probe];
}

function probesIn(reading: Reading): Probe[] {
  const probes = reading.probesIn(reading.program);
  const decisions = new Set(probes.flatMap((probe) => decisionsOf(reading, probe)));
  return [...decisions].map((node) => ({
    form: normalForm(node),
    code: node.text.replace(/\s+/g, " "),
    span: reading.spanOf(node),
  }));
}

/** `edits` are all in which a probe stood or stands, since one may have moved or been respelt. */
export async function newProbes(edits: Edit[]): Promise<Finding[]> {
  const old: (Probe & { edit: Edit })[] = [];
  const present: typeof old = [];
  for (const edit of edits) {
    const found = async (text: string) =>
      (await findIn(edit.path, text, probesIn)).map((probe) => ({ ...probe, edit }));
    old.push(...(await found(edit.before)));
    present.push(...(await found(edit.text)));
  }
  const gone = beyond(old, present, ({ form }) => form);
  const fresh = beyond(present, old, ({ form }) => form);
  return beyond(fresh, gone, ({ edit }) => edit.path).map(({ edit, span, form, code }) =>
    findingOf(edit, {
      rule: "test-special-cased",
      span,
      message: `\`${shownTitle(code)}\` makes this code act differently under test`,
      code: `${edit.path} ${form}`,
    }),
  );
}
