import { withParsed } from "../../syntax/parse.ts";
import type { Snapshot, TestRigs } from "../contract/test-rigs.ts";
import { loadedBy, mocksIn, moduleParts } from "./mocks.ts";
import { JAVASCRIPT } from "./syntaxes.ts";

/** Jest, Vitest, bun:test and node:test all write `exports[title] = value`. */
const snapshotsIn = (text: string): Promise<Snapshot[]> =>
  withParsed(
    JAVASCRIPT,
    text,
    () => false,
    ({ root }) =>
      root.findAll({ kind: "assignment_expression" }).flatMap((node) => {
        const [title, value] = [node.field("left")?.field("index"), node.field("right")];
        if (!title || !value) return [];
        return [{ title: title.text.slice(1, -1), start: value.start + 1, end: value.end - 1 }];
      }),
  );

export const javascriptRigs: TestRigs = {
  mocksIn,
  moduleParts,
  loadedBy,
  aboutCalls: /[cC]alled|^(?:mock|calls|callCount|\w+Call|args)$|Returned/,
  snapshotsIn,
  testOfSnapshots: (path) => path.replace(/__snapshots__\/(?=[^/]+$)|\.snap$/g, ""),
};
