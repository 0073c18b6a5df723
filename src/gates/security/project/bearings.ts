/*
 * An edit outside the bodies of functions can lead old code elsewhere, and touch nothing on its way:
 * a class gets another base, a field another type, a constant another value.
 */
import { posix } from "node:path";
import type { Head } from "../../../flow/index.ts";
import { type Consulted, filesNear, holdsWord, soughtBy } from "./consulted.ts";
import type { EditedHeads } from "./edited-heads.ts";
import type { ProjectView } from "./view.ts";

/** How far the edited heads of one file may bear on a result. */
export interface Bearing {
  /** The files of whose old code nothing is certain. */
  wholes: string[];
  /** The sought names to which old code anywhere may newly lead. */
  rewired: string[];
}

/** The names that were asked for in a file, or in vain in its package. */
export function lookedUpIn(path: string, { files, imports }: Consulted): string[] {
  const found = Object.hasOwn(files, path) ? (files[path]?.names ?? []) : [];
  const folder = posix.dirname(path);
  const inVain = imports.flatMap(([from, module, to]) => {
    const [owner = "", name] = module.split("#");
    const isHere =
      owner === "." ? posix.dirname(from) === folder : owner.endsWith(posix.basename(folder));
    return !to && name && isHere ? [name.replace(/.*\./, "")] : [];
  });
  return [...found.map(([name]) => name), ...inVain];
}

const holds = (text: string, word: string): boolean => holdsWord(text, { word, types: [] });
const namesIn = (heads: Head[]): string[] => heads.flatMap(({ names }) => names);

/** Where types are enforced, each declaration that counts is looked up by its name. */
export function bearingByTypes(path: string, edit: EditedHeads, consulted: Consulted): Bearing {
  const heads = [...edit.altered, ...edit.added];
  const usesOf = (names: string[]): string[] =>
    edit.keptLines.filter((line) => names.some((name) => holds(line, name)));
  const offered = namesIn(heads.filter(({ is }) => is !== "import"));
  // As in `var store = open()`, one name passes on the type of another.
  const passing = usesOf(offered).filter((line) => /^(?:var|type) /.test(line));
  const isLookedUp = (name: string): boolean =>
    offered.includes(name) || passing.some((line) => holds(line, name));
  const hasNoName = edit.keptLines.length > 0 && heads.some(({ names }) => names.length === 0);
  if (hasNoName || lookedUpIn(path, consulted).some(isLookedUp))
    return { wholes: [path, ...Object.keys(consulted.files)], rewired: soughtBy(consulted.units) };
  const isUsed = filesNear(consulted).has(path) && usesOf(namesIn(heads)).length > 0;
  return { wholes: isUsed ? [path] : [], rewired: [] };
}

const TEXT = /"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const BARE_NAME = /(?<![\w$]|[^.]\.)[A-Za-z_$][\w$]*/g;

/** Whether a value or a list of parameters may hold a function or an object of the project. */
function namesOwnCode({ program, given, names }: Head, view: ProjectView): boolean {
  const code = given?.text.replace(TEXT, "") ?? "";
  if (/=>|\b(?:function|lambda|class|require|import)\b/.test(code)) return true;
  return [...new Set(code.match(BARE_NAME))].some((name) => {
    const from = names.includes(name)
      ? undefined
      : program.bindings.topLevel(name)?.writes[0]?.from;
    if (from?.is !== "import") return !!from;
    return view.resolve(program.path, from.module).some(({ is }) => is !== "package");
  });
}

/** A flag, a key or a table of them may choose between functions. */
const mayChoose = ({ is, program, given }: Head): boolean =>
  is === "variable" && !!given && /^(?:literal|record)$/.test(program.expr(given).is);

function choosesIn({ keptLines }: EditedHeads, word: string): boolean {
  const isKeyOrTest = (line: string): boolean =>
    holdsWord(line, { word, types: [], preceding: "\\[|\\b(?:if|elif|switch|match)\\b.*" }) ||
    holdsWord(line, { word, types: [], following: "[\\w.]*\\s*(?:\\?|[=!]=|&&|\\|\\|)" });
  return keptLines.some(isKeyOrTest);
}

/** `wasRead`: the result rests on some code of the file that is now another. */
export function bearingByValues(
  path: string,
  edit: EditedHeads,
  consulted: Consulted,
  { view, wasRead }: { view: ProjectView; wasRead: boolean },
): Bearing {
  const isRebound = (statement: string): boolean =>
    statement.endsWith("*") ||
    lookedUpIn(path, consulted).some((name) => holds(statement, name) && edit.isRebound(name));
  const bearsOnAll = (head: Head): boolean => {
    if (head.is === "import") return isRebound(head.node.text);
    if (head.is === "other" || namesOwnCode(head, view)) return true;
    // A constant that its own file uses is worked in at once, and leaves no mark.
    return mayChoose(head) && (wasRead || head.names.some((name) => choosesIn(edit, name)));
  };
  const names = namesIn(edit.altered);
  // A value that held nothing of the project may be replaced, whole, by one that does.
  const successors = edit.added.filter((head) => head.names.some((name) => names.includes(name)));
  const isAll = [...edit.altered, ...successors].some(bearsOnAll);
  // A function that is gone may have stood in front of a sought one.
  const rewired = soughtBy(consulted.units).filter((word) => isAll || names.includes(word));
  return { wholes: [], rewired };
}
