import { expect, test } from "bun:test";
import { anthropicKey } from "../support/fake-keys.ts";
import { SOUND } from "../support/project.ts";
import { drive, patchOf } from "./drivers.ts";
import { gated, testTheLoop } from "./loop.ts";

testTheLoop("codex", { showsNotices: false });

test("a secret in the second file of a patch keeps both from being written", async () => {
  const project = gated("codex");
  const patch = patchOf({ "a.js": SOUND, "b.js": `export const key = "${anthropicKey()}";\n` });
  const { heard } = await drive("codex", project, [["apply_patch", patch]]);
  expect(heard[1]).toContain("a secret into b.js,");
  expect([project.has("a.js"), project.has("b.js")]).toEqual([false, false]);
});
