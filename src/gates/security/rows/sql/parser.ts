import {
  hasSqlDetails,
  loadModule,
  type Node,
  parseSync,
  type ScanToken,
  scanSync,
} from "libpg-query";
import { embeddedWasm } from "../../../../../wasm/embedded.ts";
import type { Span } from "../../../../model/finding.ts";
import { once } from "../../../../model/maps.ts";

export interface Statement extends Span {
  text: string;
  /** Undefined where PostgreSQL would refuse it. */
  node: Node | undefined;
}

const LEADING_COMMENTS = /^(?:\s+|--.*|\/\*[\s\S]*?\*\/)*/;
/** What psql handles itself: its commands, and the rows after a COPY. */
const FOR_PSQL = /^[ \t]*\\[a-z].*|^copy\b.*\bfrom stdin\b[\s\S]*?^\\\./gim;
/** PostgreSQL has no such clause, but it is often written, and what it means is plain. */
const POLICY_IF_NEW = /\bif(?<=\bcreate\s+policy\s+if)\s+not\s+exists\b/gi;
const MOST_BAD_TOKENS = 20;

export const loadParser = once(async () => loadModule({ wasm: await embeddedWasm("postgres") }));

const blank = (text: string): string => " ".repeat(text.length);

/** The parser counts in bytes. The offsets must be asked for in rising order. */
function offsetsIn(text: string): (byte: number) => number {
  const bytes = Buffer.from(text);
  let [lastByte, offset] = [0, 0];
  return (byte) => {
    offset += bytes.toString("utf8", lastByte, byte).length;
    lastByte = byte;
    return offset;
  };
}

function statementAt(source: string, from: number, to: number, node?: Node): Statement {
  const piece = source.slice(from, to);
  const skipped = LEADING_COMMENTS.exec(piece)?.[0].length ?? 0;
  const text = piece.slice(skipped).trimEnd();
  return { start: from + skipped, end: from + skipped + text.length, text, node };
}

function parsed(text: string): Statement[] | undefined {
  if (text.trim() === "") return [];
  try {
    const offsetOf = offsetsIn(text);
    return (parseSync(text).stmts ?? []).map(({ stmt, stmt_location: at = 0, stmt_len: length }) =>
      statementAt(text, offsetOf(at), length ? offsetOf(at + length) : text.length, stmt),
    );
  } catch (error) {
    if (hasSqlDetails(error)) return undefined;
    throw error;
  }
}

/** The offsets after each semicolon, as far as the text can be split into tokens. */
function endsIn(text: string, repairs = 0): number[] {
  let tokens: ScanToken[];
  try {
    tokens = text.trim() ? scanSync(text).tokens : [];
  } catch (error) {
    if (!hasSqlDetails(error)) throw error;
    const at = [...text].slice(0, error.sqlDetails?.cursorPosition).join("").length;
    const isLost = error.message.startsWith("unterminated") || repairs >= MOST_BAD_TOKENS;
    const width = text.startsWith('""', at) ? 2 : 1;
    const rest = isLost ? "" : "_".repeat(width) + text.slice(at + width);
    return repairs > 2 * MOST_BAD_TOKENS ? [] : endsIn(text.slice(0, at) + rest, repairs + 1);
  }
  const offsetOf = offsetsIn(text);
  return tokens.filter((token) => token.text === ";").map(({ end }) => offsetOf(end));
}

/** One statement that cannot be parsed does not cost the others. */
export function statementsOf(source: string): Statement[] {
  const whole = parsed(source);
  if (whole) return whole;
  const text = source.replace(FOR_PSQL, blank).replace(POLICY_IF_NEW, blank);
  const ends = [...endsIn(text), text.length];
  return ends.flatMap((end, at) => {
    const start = ends[at - 1] ?? 0;
    const own = parsed(text.slice(start, end));
    if (own?.length === 0) return [];
    return statementAt(text, start, own?.[0] ? start + own[0].end : end, own?.[0]?.node);
  });
}
