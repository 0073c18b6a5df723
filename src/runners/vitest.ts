import * as v from "valibot";
import type { Report, Runner, TestResult } from "./suite.ts";
import { splitAtProgram } from "./words.ts";

const Json = v.object({
  testResults: v.array(
    v.object({
      name: v.string(),
      status: v.string(),
      assertionResults: v.array(
        v.object({ ancestorTitles: v.array(v.string()), title: v.string(), status: v.string() }),
      ),
    }),
  ),
});

const statusOf = (status: string): TestResult["status"] =>
  status === "passed" || status === "failed" ? status : "skipped";

function read(text: string | undefined): Report | undefined {
  if (!text) return undefined;
  const files = v.parse(Json, JSON.parse(text)).testResults;
  const isBroken = ({ status, assertionResults }: (typeof files)[number]): boolean =>
    status === "failed" && !assertionResults.some((test) => test.status === "failed");
  return {
    tests: files.flatMap(({ name: file, assertionResults }) =>
      assertionResults.map(({ ancestorTitles, title, status }) => ({
        file,
        name: [...ancestorTitles, title].filter(Boolean).join(" > "),
        status: statusOf(status),
      })),
    ),
    brokenFiles: files.filter(isBroken).map(({ name }) => name),
  };
}

export const vitest: Runner = {
  name: "vitest",
  recognize(words) {
    const found = splitAtProgram(words, /^vitest$/);
    if (!found || /^(?:bench|list|init|typecheck)$/.test(found.args[0] ?? "")) return undefined;
    const args = found.args.filter((word) => !/^(?:run|watch|dev|related|--run)$/.test(word));
    return { program: found.program, args };
  },
  valued: /^(?:-[crt]|--(?:config|root|dir|project|exclude|workspace|outputFile.*|coverage\..*))$/,
  replaced: /^(?:-[uw]|--(?:reporter|outputFile.*|(?:no-)?coverage.*|update|watch|ui|bail))$/,
  testFile: /\.(?:test|spec)\.[cm]?[jt]sx?$/,
  invoke: ({ suite, bail, reportPath }) => ({
    words: [
      ...suite.program,
      "run",
      ...suite.flags,
      "--reporter=json",
      `--outputFile=${reportPath}`,
      "--coverage.enabled=false",
      `--bail=${bail ? 1 : 0}`,
    ],
  }),
  read,
};
