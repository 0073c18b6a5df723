import { type Ran, runScript, type Script } from "../run-script.ts";

/** npm and npx join their arguments into one, of which Linux allows 128 kB and Windows 8 kB. */
const BATCH_BYTES = process.platform === "win32" ? 6000 : 100_000;
/** Quotes, a separator and the system's pointer. */
const BYTES_BESIDE_NAME = 11;

function batchesOf({ script, args = [] }: Script): string[][] {
  const uses = Math.max(1, script.split('"$@"').length - 1);
  const batches: string[][] = [];
  let room = 0;
  for (const file of args) {
    const size = (Buffer.byteLength(file) + BYTES_BESIDE_NAME) * uses;
    if (size > room) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)?.push(file);
    room -= size;
  }
  return batches;
}

/** A failure does not end the run, since an old one in one batch would hide a new one in the next. */
export async function runInBatches(script: Script): Promise<Ran> {
  const batches = batchesOf(script);
  if (batches.length < 2) return runScript(script);
  const runs: Ran[] = [];
  for (const [at, args] of batches.entries()) {
    const ran = await runScript({
      ...script,
      args,
      logPath: script.logPath.replace(/\.log$/, `.${at + 1}.log`),
    });
    runs.push(ran);
    if (ran.is === "unchecked" || (ran.is === "failed" && ran.signature[0] === "timeout")) break;
  }
  const failed = runs.filter((ran) => ran.is === "failed");
  const [first] = failed;
  const unchecked = runs.find((ran) => ran.is === "unchecked");
  if (!first) return unchecked ?? { is: "passed" };
  const all = [
    ...failed.flatMap(({ signature }) => signature),
    ...(unchecked ? [unchecked.cause] : []),
  ];
  return {
    is: "failed",
    how: `${first.how}, and failed in ${failed.length} of ${batches.length} batches of files`,
    // How many batches exit with a code depends on where the list is cut.
    signature: all.filter((part, at) => !/^exit \d+$/.test(part) || all.indexOf(part) === at),
    count: failed.reduce((sum, { count }) => sum + count, 0),
    detail: failed.map(({ detail }) => detail).join("\n"),
  };
}
