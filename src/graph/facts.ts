import * as v from "valibot";
import { BUILD_ID } from "../../generated/build-id.ts";
import type { Import } from "../languages/contract/imports.ts";
import { languageFor } from "../languages/index.ts";
import { scriptOf } from "../languages/scripts.ts";
import { causeOf } from "../model/failure.ts";
import type { Span } from "../model/finding.ts";
import { Lines } from "../model/lines.ts";
import { extensionOf } from "../model/paths.ts";
import { regexWith } from "../model/regex.ts";
import type { Parsed } from "../syntax/parse.ts";
import { withoutDocs } from "../syntax/repair.ts";
import type { Script } from "../syntax/script.ts";
import { takesShortcuts } from "../system/self.ts";
import type { Store } from "../system/storage/store.ts";
import type { Tree } from "./tree.ts";

export interface Place extends Span {
  line: number;
  column: number;
}

/** Something that a probe found in a file's code. */
export interface Spot extends Span {
  message: string;
  code: string;
  fix: string;
}

/** A question about a file's code. Its key must change whenever its answer could. */
export interface Probe {
  key: string;
  run(path: string, script: Script, parsed: Parsed): Spot[];
}

/** What is known of one content, whatever its path. */
export interface Facts {
  imports: (Import & Place)[];
  spots: Record<string, (Spot & Place)[]>;
  /** Why some of it could not be read. */
  whyUnchecked?: string;
}

const RECORD = "graph.json";
const Stored = v.object({
  version: v.string(),
  facts: v.custom<Record<string, Facts>>((value) => typeof value === "object" && value !== null),
});
const SPARE_ENTRIES = 2000;
const LARGEST_CODE = 2 * 2 ** 20;
const MAY_IMPORT = /^[ \t]*(?:import|from)\b|\b(?:require|import)\(|\bfrom ["']/m;

const IMPORT_WORD = regexWith("gm")`
  ^(?![ \t]*(?:\*|\/\/|#)).*(?:\b(?:import|require|import_module|__import__)\b|\bfrom\s*["']
  |\bfrom\s*$)
`;

/**
 * Imports mostly stand at the top, and the statements after the last of them need not be parsed.
 */
function upToLastImport(text: string): string {
  const last = [...text.matchAll(IMPORT_WORD)].at(-1)?.index ?? 0;
  const next = /\n\n(?=\/\*\*\n|(?:export |const |function |class |def ))/g;
  next.lastIndex = last;
  const head = text.slice(0, next.exec(text)?.index);
  // An odd number of these would mean a cut inside a string.
  return [/`/g, /"""/g].every((quote) => (head.match(quote)?.length ?? 0) % 2 === 0) ? head : text;
}

async function readFacts(path: string, text: string, probes: Probe[]): Promise<Facts> {
  const { withParsed } = await import("../syntax/parse.ts");
  const script = await scriptOf(path, text);
  if (!script) return { imports: [], spots: {} };
  // Where a folder's files see each other, any line may lead to another file.
  const needsAll = probes.length > 0 || !!languageFor(script.syntax).modules.isFolder;
  if (!needsAll && !/import|require|from/.test(script.text)) return { imports: [], spots: {} };
  if (script.text.length > LARGEST_CODE)
    return {
      imports: [],
      spots: {},
      whyUnchecked: "it holds more than 2 MB of code; list it under `ignore` if it is generated",
    };
  const { importsIn } = await languageFor(script.syntax).imports();
  const lines = new Lines(text);
  const placed = <T extends Span>(item: T): T & Place => {
    const start = script.toFile(item.start);
    return { ...item, start, end: script.toFile(item.end), ...lines.positionAt(start) };
  };
  const matters = (code: string): boolean =>
    probes.length > 0 || MAY_IMPORT.test(withoutDocs(code));
  return withParsed(
    script.syntax,
    needsAll || !takesShortcuts() ? script.text : upToLastImport(script.text),
    matters,
    (parsed) => ({
      imports: importsIn(parsed.root).map(placed),
      spots: Object.fromEntries(
        probes.map(({ key, run }) => [key, run(path, script, parsed).map(placed)]),
      ),
      whyUnchecked:
        parsed.unparsed[0] &&
        `the code at line ${placed(parsed.unparsed[0]).line} does not parse; ` +
          "correct its syntax or simplify it",
    }),
  );
}

/** The facts of files, kept between runs by content. */
export class FactStore {
  private readonly store: Store;
  private readonly known: Record<string, Facts>;
  private readonly used = new Set<string>();
  private isChanged = false;

  constructor(store: Store) {
    const stored = takesShortcuts() ? store.readIfSound(RECORD, Stored) : undefined;
    this.store = store;
    this.known = stored?.version === BUILD_ID ? stored.facts : {};
  }

  async of(tree: Tree, path: string, probes: Probe[]): Promise<Facts> {
    const key = [tree.ids.get(path), extensionOf(path), ...probes.map((probe) => probe.key)].join(
      " ",
    );
    this.used.add(key);
    if (this.known[key]) return this.known[key];
    const content = tree.read(path);
    if (content.kind !== "text")
      return {
        imports: [],
        spots: {},
        whyUnchecked: content.kind === "unreadable" ? content.cause : undefined,
      };
    try {
      this.known[key] = await readFacts(path, content.text, probes);
    } catch (error) {
      return { imports: [], spots: {}, whyUnchecked: causeOf(error) };
    }
    this.isChanged = true;
    return this.known[key];
  }

  save(tree: Tree): void {
    if (!this.isChanged) return;
    const ids = new Set(tree.ids.values());
    const entries = Object.entries(this.known);
    const kept = entries.filter(
      ([key], at) =>
        at >= entries.length - SPARE_ENTRIES ||
        this.used.has(key) ||
        ids.has(key.slice(0, key.indexOf(" "))),
    );
    this.store.writeIfAble(RECORD, { version: BUILD_ID, facts: Object.fromEntries(kept) });
  }
}
