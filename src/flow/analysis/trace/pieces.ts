import type { Path } from "../../ir/dialect.ts";
import { HOLE } from "../../ir/program.ts";
import { knownText } from "../calls/constants.ts";
import { fixesOrigin, isAboutOrigin } from "../checks/url-shape.ts";
import { type Context, needsObject, Passed, type Step } from "../contract.ts";
import type { Value } from "../summary/value.ts";

/**
 * A piece of a text: fixed, or a part of a value, or found by a function of its own. With `upTo`,
 * the next piece takes the place of that text in it.
 */
export type Piece =
  | string
  | Value
  | { value: Value; path: Path; upTo?: string | undefined }
  | ((passed: number) => void);

/**
 * Follows the pieces of a built string. Of a URL, only those that can decide its origin.
 * `restarts`: a piece that is an absolute path drops those before it.
 */
export function followPieces(
  step: Step,
  pieces: Piece[],
  changes: Partial<Context>,
  restarts = false,
): void {
  if (needsObject(step)) return;
  const aboutOrigin = isAboutOrigin(step.lens.danger) && !step.lens.seek;
  const present = pieces.filter((piece) => piece !== "");
  let known = "";
  for (const [at, piece] of present.entries()) {
    const passed =
      (changes.passed ?? 0) |
      (present.length > 1 ? Passed.building : 0) |
      (at > 0 && !restarts && step.lens.danger === "path" ? Passed.prefix : 0);
    const part = typeof piece === "object" && ("is" in piece ? { value: piece, path: [] } : piece);
    if (part) step.follow(part.value, part.path, { ...changes, passed });
    else if (typeof piece === "function") piece(passed);
    if (!aboutOrigin || at === present.length - 1) continue;
    const isWhole = part ? part.path.every((key) => key.endsWith(")")) : false;
    const text = part && isWhole ? knownText(step.analysis, part.value, step.frame) : HOLE;
    if (typeof piece === "string") known += piece;
    else known += part && "upTo" in part && part.upTo ? text.split(part.upTo)[0] : text;
    if (fixesOrigin(known)) return;
  }
}
