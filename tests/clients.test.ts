import { expect, test } from "bun:test";
import { DEFAULT_CLIENT } from "../src/clients/index.ts";
import { handleHook } from "../src/hook/handle.ts";
import { anthropicKey } from "./support/fake-keys.ts";
import { FAULT, OTHER_FAULT, Project, SOUND } from "./support/project.ts";

/** A client whose payloads are the neutral events, with `files` as texts by relative path. */
async function conversationWith(abilities = {}) {
  const project = Project.create();
  const edit = ([path, text]) => ({ path, textAfter: () => text });
  const client = {
    ...DEFAULT_CLIENT,
    abilities: { ...DEFAULT_CLIENT.abilities, ...abilities },
    protocol: async () => ({
      eventOf: ({ files = {}, ...event }) => ({ ...event, files: Object.entries(files).map(edit) }),
      outputOf: (reply) => ({ stdout: JSON.stringify(reply), stderr: "", exitCode: 0 }),
    }),
  };
  const send = async (kind, fields = {}) => {
    const event = { kind, conversation: "1", cwd: project.root, lastMessage: "", ...fields };
    return JSON.parse((await handleHook(client, async () => JSON.stringify(event))).stdout);
  };
  await send("prompt", { text: "do it", isFromUser: true });
  return { project, send };
}

const WITH_SECRET = { "a.js": SOUND, "b.js": `export const key = "${anthropicKey()}";\n` };
const FAULTY = { "a.js": FAULT, "b.js": OTHER_FAULT };

test("each file of an edit is checked, before it and after it", async () => {
  const { project, send } = await conversationWith();
  expect((await send("before-edit", { files: WITH_SECRET })).block).toContain("into b.js,");
  project.write(FAULTY);
  expect((await send("after-edit", { files: FAULTY })).block).toContain("a.js, b.js now have 2");
});

test("a client that cannot answer an edit is held at the stop", async () => {
  const { project, send } = await conversationWith({
    refusesEdits: false,
    relaysEditFeedback: false,
  });
  expect(await send("before-edit", { files: WITH_SECRET })).toEqual({});
  project.write(FAULTY);
  expect(await send("after-edit", { files: FAULTY })).toEqual({});
  expect((await send("stop")).block).toContain("2 findings");
});

test("a block that comes back as a prompt does not reset the attempts", async () => {
  const { project, send } = await conversationWith({ repeatsBlockAsPrompt: true });
  project.write(FAULTY);
  for (let stops = 0; stops < 3; stops++)
    await send("prompt", { text: (await send("stop")).block, isFromUser: true });
  expect((await send("stop")).tellUser).toContain("Handed over");
});
