import { isMap, isNode, isScalar, parseDocument } from "yaml";
import { entryOf, type FoundCommand } from "./find-commands.ts";

/** Where new text goes, and that text. */
type Insertion = [at: number, text: string];

function insertionInto(config: string, entries: string[], eol: string): Insertion {
  const linesAfter = (offset: number, lines: string[]): Insertion => {
    const lineEnd = config.indexOf("\n", offset - 1);
    const text = lines.map((line) => line + eol).join("");
    return lineEnd < 0 ? [config.length, (config && eol) + text] : [lineEnd + 1, text];
  };
  const indented = (indent: string): string[] => entries.map((entry) => indent + entry);
  const { contents } = parseDocument(config);
  const pair = isMap(contents)
    ? contents.items.find(({ key }) => isScalar(key) && key.value === "commands")
    : undefined;
  if (!pair) return linesAfter(config.length, ["", "commands:", ...indented("  ")]);
  const map = pair.value;
  if (!isMap(map)) return linesAfter(pair.key.range[1], indented("  "));
  const [start] = map.range;
  const last = map.items.at(-1)?.value;
  if (!isNode(last)) return [start + 1, ` ${entries.join(", ")} `];
  if (map.flow) return [last.range[1], `, ${entries.join(", ")}`];
  const indent = config.slice(config.lastIndexOf("\n", start) + 1, start);
  return linesAfter(last.range[1], indented(indent));
}

/**
 * The config with more commands. It only inserts, since printing the YAML anew would move comments
 * and change quotes. Undefined for a file that is not UTF-8.
 */
export function withCommands(bytes: Buffer, commands: FoundCommand[]): Buffer | undefined {
  const config = bytes.toString();
  if (!Buffer.from(config).equals(bytes)) return undefined;
  const eol = config.includes("\r\n") ? "\r\n" : "\n";
  const [at, text] = insertionInto(config, commands.map(entryOf), eol);
  return Buffer.from(config.slice(0, at) + text + config.slice(at));
}
