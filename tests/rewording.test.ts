import { expect, test } from "bun:test";
import fc from "fast-check";
import { programOf } from "../src/flow/index.ts";
import { syntaxOf } from "../src/languages/index.ts";
import { anyKind } from "../src/syntax/node.ts";
import { withParsed } from "../src/syntax/parse.ts";
import { readCases, rulesWithCases, verdictOn } from "./support/cases.ts";

const cases = rulesWithCases()
  .flatMap(({ id }) => readCases(id))
  .filter(({ file, rule }) => syntaxOf(file) && rule !== "hardcoded-secret");

const isPython = (file) => file.endsWith(".py");
const inspect = (file, text, use) =>
  withParsed(
    syntaxOf(file),
    text,
    () => false,
    (parsed) => use(programOf(file, { syntax: syntaxOf(file), text }, parsed, [])),
  );

function edited(text, edits) {
  const fromEnd = edits.toSorted((a, b) => b.start - a.start);
  return fromEnd.reduce(
    (result, { start, end = start, code }) => result.slice(0, start) + code + result.slice(end),
    text,
  );
}

/**
 * The rules define some things by name: a password, a token, a model's reply, a framework's `app`.
 * Those names stay.
 */
const TELLING =
  /pass|pw|token|secret|key|otp|code|session|sid|reply|completion|answer|app|router|db|client|^[A-Z]|^\$|^(?:set|__)/i;

const renamed = (file, text, salt) =>
  inspect(file, text, ({ root, dialect, bindings }) => {
    const names = root.findAll(anyKind(dialect.kinds.name));
    const shorthand = new Set(
      names.filter(({ kind }) => kind !== "identifier").map((name) => name.text),
    );
    const isPlainVariable = (name) =>
      bindings
        .of(name)
        ?.writes.every(({ at, from }) => from.is === "value" && !/function|class/.test(at.kind));
    const chosen = names.filter(
      (name) => isPlainVariable(name) && !shorthand.has(name.text) && !TELLING.test(name.text),
    );
    return edited(
      text,
      chosen.map(({ start, end, text: name }) => ({
        start,
        end,
        code: `v${Bun.hash.crc32(name + salt)}`,
      })),
    );
  });

const spaced = (file, text, salt) =>
  inspect(file, text, ({ root }) => {
    const lists = root
      .findAll({ kind: isPython(file) ? "argument_list" : "arguments" })
      .filter((list) => !list.closest(new Set(["string"])));
    return edited(
      text,
      lists
        .filter((_, at) => (at + salt) % 3)
        .map(({ start }) => ({ start: start + 1, code: "\n      " })),
    );
  });

const commented = (file, text, salt) =>
  inspect(file, text, ({ root }) => {
    const lists = root
      .findAll({ kind: isPython(file) ? "argument_list" : "arguments" })
      .filter((list) => !list.closest(new Set(["string"])));
    const words = [
      "eval(input)",
      "verify(token) with bcrypt",
      "text/plain",
      "sanitized, use client",
      "requireUser() realm",
    ][salt % 5];
    const code = isPython(file) ? ` # ${words}\n` : `/* ${words} */`;
    return edited(
      text,
      lists.map(({ start }) => ({ start: start + 1, code })),
    );
  });

const padded = (file, text, salt) =>
  isPython(file)
    ? `${text}\ndef unused${salt}(value):\n    return len(value) + ${salt}\n`
    : `${text}\n;function unused${salt}(value) { return value.length + ${salt}; }\n`;

test.each(
  Object.entries({
    "renaming variables": renamed,
    reformatting: spaced,
    "adding comments": commented,
    "adding dead code": padded,
  }),
)("%s changes no verdict", async (_, reword) => {
  await fc.assert(
    fc.asyncProperty(fc.nat(999), async (salt) => {
      const changed = [];
      for (const [at, { file, text, config, expected, why }] of cases.entries()) {
        const verdict = await verdictOn(file, await reword(file, text, salt + at), config);
        if (!Bun.deepEquals(verdict, expected)) changed.push(`${why}: ${verdict}`);
      }
      expect(changed).toEqual([]);
    }),
    { seed: 1, numRuns: 3, endOnFailure: true },
  );
});

test("the analysis ends on recursion, and follows a chain of thousands of variables", async () => {
  const recursive = "const a = (x) => b(x + 1) + x; const b = (y) => a(y); eval(a(location.hash));";
  const chain = Array.from({ length: 5000 }, (_, at) => `const v${at + 1} = v${at} + ".";`).join(
    "\n",
  );
  expect(await verdictOn("a.js", recursive)).toEqual(["dynamic-code-exec"]);
  expect(await verdictOn("a.js", `const v0 = location.hash;\n${chain}\neval(v5000);`)).toEqual([
    "dynamic-code-exec",
  ]);
  expect(await verdictOn("a.js", `const v0 = "1";\n${chain}\neval(v5000);`)).toEqual([]);
});
