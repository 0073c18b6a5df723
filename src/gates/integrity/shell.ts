import { posix } from "node:path";
import { TooComplex } from "../../model/failure.ts";
import type { Script } from "../../runners/script.ts";
import { scriptsBehind } from "../../runners/scripts.ts";
import { unwrapped } from "../../runners/wrappers.ts";
import type { Node } from "../../syntax/node.ts";
import { builtIn } from "./shell-built-ins.ts";
import {
  answered,
  backIn,
  onward,
  type Path,
  type Trial,
  variablesOf,
  withStatus,
} from "./shell-paths.ts";
import { answerOf, answerOfArithmetic, valueAt, wordsOf } from "./shell-words.ts";

interface Scope extends Trial {
  functions: Map<string, Node>;
  /** The scripts and functions that are running. */
  open: string[];
  /** In a condition, `set -e` does not hold. */
  isTested: boolean;
  /** In that of an `if` or a `while`, any program may give either answer. */
  isAsked: boolean;
}

const DEEPEST = 12;
const ASKS = /^(?:test|\[|which|type|hash|grep|command)$/;

const stopped = (paths: Path[], { isTested }: Scope): Path[] =>
  paths.map((path) =>
    path.status && path.stopsOnError && !isTested ? { ...path, leaves: "exit" } : path,
  );

function inTurn(nodes: Node[], start: Path, scope: Scope): Path[] {
  let paths = [start];
  for (const node of nodes) {
    const isDetached = node.parent?.text
      .slice(node.end - node.parent.start)
      .match(/^[ \t]*&(?![&>])/);
    paths = onward(paths, (path) =>
      isDetached
        ? backIn(path, run(node, path, scope)).map((end) => ({
            ...withStatus(end, 0),
            background: end.status || (path.background ?? 0),
          }))
        : run(node, path, scope),
    );
  }
  return paths;
}

function inChild(script: Script, parent: Path, scope: Scope): Path[] {
  const { text, cwd, args = [], options = "" } = script;
  scope.enters(script);
  const flags = `${options} ${/^#!.*/.exec(text)?.[0] ?? ""}`;
  const start: Path = {
    status: 0,
    hasFailure: parent.hasFailure,
    variables: { "@": args.join(" "), "0": posix.relative(cwd, script.file ?? cwd) },
    cwd,
    stopsOnError: /\s-[a-z]*e/.test(` ${flags}`),
    hasPipefail: flags.includes("pipefail"),
  };
  const open = [...scope.open, cwd + text];
  const own = { ...scope, functions: new Map(), open, isTested: false, isAsked: false };
  const ends = run(scope.parse(text), start, own).flatMap((end) =>
    end.onExit
      ? run(scope.parse(end.onExit), { ...end, leaves: undefined }, own).map((last) =>
          last.leaves === "exit" ? last : end,
        )
      : [end],
  );
  return backIn(parent, ends).map((end) => (script.isLenient ? withStatus(end, 0) : end));
}

/** Follows the code that `eval` or `source` reads into the same shell. */
function readIn([name, ...args]: string[], path: Path, scope: Scope): Path[] | undefined {
  if (name === "eval") return run(scope.parse(args.join(" ")), path, scope);
  if (name !== "." && name !== "source") return undefined;
  const file = posix.join(path.cwd, args[0] ?? "");
  const text = scope.files.text(file) ?? "";
  scope.enters({ cwd: path.cwd, file, text });
  return called(scope.parse(text), withStatus(path, 0), scope);
}

const called = (body: Node, path: Path, scope: Scope): Path[] =>
  run(body, path, scope).map((end) =>
    end.leaves === "return" ? { ...end, leaves: undefined } : end,
  );

/** A script's own folder, in the usual ways of asking for it. */
const OWN_FOLDER = /\$\(dirname (?:-- )?"?([\w./-]+|\$\{BASH_SOURCE(?:\[0\])?\})"?\)/;

function started(node: Node, path: Path, scope: Scope): Path[] {
  const own = posix.dirname(path.variables["0"] ?? ".");
  const parts = node.children.filter(({ kind }) => !/^variable_assignment$|redirect$/.test(kind));
  const given = wordsOf(parts, variablesOf(path)).map((word) => word.replace(OWN_FOLDER, own));
  const [name = ""] = given;
  const { words } = unwrapped(name === "timeout" ? given.slice(2) : given, {});
  const body = scope.functions.get(name);
  const inner = { ...scope, open: [...scope.open, name] };
  if (scope.open.length > DEEPEST) throw new TooComplex();
  if (body && !scope.open.includes(name)) {
    const variables = { ...path.variables, "@": given.slice(1).join(" ") };
    return called(body, { ...path, variables }, inner).map((end) => ({
      ...end,
      variables: { ...end.variables, "@": path.variables["@"] ?? "" },
    }));
  }
  const ends =
    builtIn(words, path) ?? readIn(words, path, inner) ?? launched(given, words, path, scope);
  const replacesShell = name === "exec" && words.length > 0;
  return replacesShell ? ends.map((end) => ({ ...end, leaves: "exit" })) : ends;
}

function launched(given: string[], words: string[], path: Path, scope: Scope): Path[] {
  const scripts = scriptsBehind(scope.files, path.cwd, words).filter(
    ({ cwd, text, isGuess }) => !isGuess && !scope.open.includes(cwd + text),
  );
  if (scripts.length > 0)
    return scripts.reduce(
      (paths, script) => onward(paths, (one) => (one.status ? [one] : inChild(script, one, scope))),
      [withStatus(path, 0)],
    );
  const text = given.map((word) => (/\s/.test(word) ? `"${word}"` : word)).join(" ");
  if (scope.fails({ text, words, cwd: path.cwd }))
    return [{ ...path, status: 1, hasFailure: true }];
  return answered(path, scope.isAsked || ASKS.test(words[0] ?? "") ? undefined : true);
}

/** Runs the `$(…)` in a command's words. */
function substitutions(node: Node, path: Path, scope: Scope): Path[] {
  if (!/\$\(|`/.test(node.text)) return [path];
  return node
    .findAll({ kind: "command_substitution" })
    .reduce(
      (paths, inner) =>
        onward(paths, (one) =>
          backIn(one, inTurn(inner.children, one, { ...scope, isAsked: false })),
        ),
      [path],
    );
}

function assigned(node: Node, path: Path): Path {
  const value = valueAt(node.field("value"), variablesOf(path));
  const name = node.field("name")?.text ?? "";
  // A count of failures is not zero, whatever it is.
  const counted = /^\$\(\(.*\+\s*1\s*\)\)$/.test(value) ? "1" : value;
  const old = node.text.startsWith(`${name}+=`) ? `${path.variables[name] ?? ""} ` : "";
  return { ...path, variables: { ...path.variables, [name]: old + counted } };
}

function branched(node: Node, path: Path, scope: Scope): Path[] {
  const { tokens } = node;
  const then = tokens.find(({ kind }) => kind === "then")?.start ?? 0;
  const own = node.children.filter(({ kind }) => !/^el(?:if|se)_clause$/.test(kind));
  const clauses = (node.kind === "if_statement" ? node : (node.parent as Node)).children;
  const next = clauses.find(
    ({ kind, start }) => /^el(?:if|se)_clause$/.test(kind) && start > node.start,
  );
  const condition = own.filter(({ end }) => end <= then);
  return onward(inTurn(condition, path, { ...scope, isTested: true, isAsked: true }), (one) => {
    if (!one.status) return inTurn(own.slice(condition.length), one, scope);
    return next ? run(next, one, scope) : [withStatus(one, 0)];
  });
}

function piped(nodes: Node[], path: Path, scope: Scope): Path[] {
  return nodes.reduce(
    (paths, node) =>
      onward(paths, (one) =>
        backIn(one, run(node, one, scope)).map((end) =>
          withStatus(end, end.status || (one.hasPipefail ? one.status : 0)),
        ),
      ),
    [withStatus(path, 0)],
  );
}

/** A loop's body is followed once, and its variable is not known. */
function looped(node: Node, path: Path, scope: Scope): Path[] {
  const [condition, body] = [node.field("condition"), node.field("body")];
  const asked =
    node.kind === "while_statement" && condition
      ? run(condition, path, { ...scope, isTested: true })
      : [withStatus(path, 0)];
  return onward(asked, (one) =>
    body && !!one.status === node.text.startsWith("until")
      ? run(body, one, scope)
      : [withStatus(one, 0)],
  ).map((end) => (end.leaves === "loop" ? { ...end, leaves: undefined } : end));
}

function tested(node: Node, path: Path): Path[] {
  const [only] = node.children;
  const parts = only?.kind.endsWith("_expression") ? only.tokens : node.children;
  const isPlain = parts.every(({ kind }) => !kind.endsWith("_expression"));
  const words = parts.map((part) => valueAt(part, variablesOf(path)));
  return answered(path, isPlain && node.text[0] === "[" ? answerOf(words) : undefined);
}

function run(node: Node, path: Path, scope: Scope): Path[] {
  const [first, second] = node.children;
  if (node.text.startsWith("((") && /^(?:test_command|compound_statement|command)$/.test(node.kind))
    return stopped(answered(path, answerOfArithmetic(node.text, variablesOf(path))), scope);
  switch (node.kind) {
    case "command": {
      const ready = substitutions(node, path, scope).map((one) => withStatus(one, path.status));
      return stopped(
        onward(ready, (one) => started(node, one, scope)),
        scope,
      );
    }
    case "variable_assignment":
      return stopped(substitutions(node, withStatus(assigned(node, path), 0), scope), scope);
    case "declaration_command": {
      const assignments = node.children.filter(({ kind }) => kind === "variable_assignment");
      return inTurn(assignments, path, { ...scope, isTested: true }).map((end) =>
        withStatus(end, 0),
      );
    }
    case "list": {
      const needsSuccess = node.tokens.some(({ kind }) => kind === "&&");
      return onward(run(first as Node, path, { ...scope, isTested: true }), (one) =>
        second && !one.status === needsSuccess ? run(second, one, scope) : [one],
      );
    }
    case "negated_command":
      return inTurn(node.children, path, { ...scope, isTested: true }).map((end) =>
        withStatus(end, Number(!end.status)),
      );
    case "pipeline":
      return stopped(piped(node.children, path, scope), scope);
    case "subshell":
      return stopped(backIn(path, inTurn(node.children, path, scope)), scope);
    case "redirected_statement":
      return first && !first.kind.endsWith("redirect") ? run(first, path, scope) : [path];
    case "test_command":
      return stopped(tested(node, path), scope);
    case "if_statement":
    case "elif_clause":
      return branched(node, path, scope);
    case "case_statement": {
      const items = node.children.filter(({ kind }) => kind === "case_item");
      const ends = items.flatMap((item) => inTurn(item.children, withStatus(path, 0), scope));
      return items.some(({ text }) => text.startsWith("*)"))
        ? ends
        : [...ends, withStatus(path, 0)];
    }
    case "for_statement":
    case "c_style_for_statement":
    case "while_statement":
      return looped(node, path, scope);
    case "function_definition":
      scope.functions.set(first?.text ?? "", node.field("body") as Node);
      return [withStatus(path, 0)];
    default:
      return inTurn(node.children, path, scope);
  }
}

/** How a script may end. Nothing is run: it is followed down both sides of each open question. */
export function endsOf(script: Script, trial: Trial): Path[] {
  const outside: Path = {
    status: 0,
    hasFailure: false,
    variables: {},
    cwd: script.cwd,
    stopsOnError: false,
    hasPipefail: false,
  };
  const scope = { ...trial, functions: new Map(), open: [], isTested: false, isAsked: false };
  return inChild(script, outside, scope);
}
