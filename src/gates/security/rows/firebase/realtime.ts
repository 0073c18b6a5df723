import { visit } from "jsonc-parser";
import { type Allowance, WRITES } from "./conditions.ts";
import { BadSyntax, tokensOf } from "./tokens.ts";

const STRING_OR_COMMENT = /\/\/.*|\/\*[\s\S]*?\*\/|("(?:\\.|[^"\\])*")/g;

/** Firebase lets a rule's string run over several lines, which JSON does not. */
const withStringsOnOneLine = (text: string): string =>
  text.replace(STRING_OR_COMMENT, (whole, string) => string?.replace(/\s/g, " ") ?? whole);

export function realtimeAllowances(text: string): Allowance[] {
  const allowances: Allowance[] = [];
  visit(
    withStringsOnOneLine(text),
    {
      onLiteralValue(value, start, length, _line, _column, pathOf) {
        const path = pathOf();
        if (path[0] !== "rules" || path.at(-1) !== ".write") return;
        allowances.push({
          service: "realtime",
          place: `/${path.slice(1, -1).join("/")}`,
          writes: WRITES,
          condition: tokensOf(String(value)).map((token) => token.text),
          functions: new Map(),
          span: { start, end: start + length },
        });
      },
      onError(_, offset) {
        throw new BadSyntax(offset);
      },
    },
    { allowTrailingComma: true },
  );
  return allowances;
}
