import { posix } from "node:path";
import { structuredPatch } from "diff";
import * as v from "valibot";
import { digestOf } from "../../../change/contents.ts";
import { CannotCopy, withProjectCopy } from "../../../change/project-copy.ts";
import { surroundingsOf, whyBaselineDiffers } from "../../../change/surroundings.ts";
import type { Flow } from "../../../config/flows.ts";
import { type Change, type Content, textOf } from "../../../model/change.ts";
import { CONFIG, isInside, SCREENSHOTS } from "../../../model/layout.ts";
import { digest } from "../../../system/digest.ts";
import type { Planned } from "../plan.ts";
import { type Job, type Met, runApp } from "./run.ts";

const LONGEST_DIFF = 2000;

/** What the faults of a run are compared with. */
export interface Before {
  change: Change;
  turnStart: number | undefined;
  /** False for a plain `verify` or `check`, where an app's own flows must simply pass. */
  excusesAll: boolean;
}

function mayBeOld(fault: Met, { change, excusesAll }: Before): boolean {
  const { isWarning, isCaught, flow, rule } = fault;
  if (isWarning || isOnAddedLine(fault, change)) return false;
  if (rule === "access-widened") return excusesAll;
  // The app may have had these for long, since no flow of the user's would have shown them.
  if (isCaught || flow?.isGuess) return true;
  // A flow or a recipe that the change wrote may fail on the old code too, and is new all the same.
  const file = flow?.file ?? CONFIG;
  const isEdited =
    change.paths.includes(file) || change.gateFileEdits.some(({ path }) => path === file);
  const isApprovalEdited =
    rule === "screenshot-changed" && change.paths.some((path) => isInside(path, SCREENSHOTS));
  return excusesAll && !isEdited && !isApprovalEdited;
}

/**
 * A line that the change added, in place of no other and from nowhere else, cannot have thrown
 * before.
 */
function isOnAddedLine({ place, isPlaced }: Met, change: Change): boolean {
  if (!isPlaced || !change.paths.includes(place.file)) return false;
  const earlierOnes = change.references[0]?.(change.paths) ?? new Map<string, Content>();
  const [before = "", now = ""] = [earlierOnes.get(place.file), change.read(place.file)].map(
    textOf,
  );
  const code = now.split("\n")[place.line - 1]?.trim() ?? "";
  if ([...earlierOnes.values()].some((old) => textOf(old)?.includes(code))) return false;
  const patch = structuredPatch("", "", before, now, "", "", {
    context: 0,
    maxEditLength: LONGEST_DIFF,
  });
  const hunk = patch?.hunks.find(
    ({ newStart, newLines }) => newStart <= place.line && place.line < newStart + newLines,
  );
  return hunk?.oldLines === 0;
}

const VARIES = /\/\S*notyet-\S+|[\d.]+ ?m?s\b|\d{3,}/g;

function keyOf({ flow, rule, context, message, logged, place, detail = [] }: Met): string {
  // Whichever flow met it, it is the address that is open.
  if (rule === "access-widened") return digest(JSON.stringify([rule, message]));
  // With no error named, only the output tells one failed start, or one wrong answer, from another.
  const output = flow
    ? detail.filter((line) => /^actual: +(?! |the page)|pixels differ/.test(line))
    : detail;
  const lines = output.filter((line) => !/^(?:Tried|Full log|The end of its log)/.test(line));
  const words = `${context} ${message} ${logged ?? lines.slice(-3)}`.replace(VARIES, "#");
  return digest(JSON.stringify([flow?.name, rule, words, posix.basename(place.file)]));
}

function flowToRepeat(flow: Flow, { logins }: Planned): Flow {
  const [name] = [...logins].find(([, login]) => login === flow) ?? [];
  return name === undefined
    ? flow
    : { ...flow, name: `as ${name}`, steps: [{ as: name }], isLogin: false };
}

/** The keys of the faults that these flows meet on the baseline, or why it could not be run. */
async function faultsOfBaseline(
  job: Job,
  flows: Flow[],
  change: Change,
  since: number | undefined,
): Promise<string[] | string> {
  const { repo, store, deadline, progress } = job;
  const planned = job.apps.at(-1) as Planned;
  const tree = job.tree.rewound(
    change.allPaths ?? change.paths,
    change.references[0] as Change["references"][number],
  );
  const apps = [...job.apps.slice(0, -1), { ...planned, flows }];
  const inputs = JSON.stringify([
    apps,
    [...planned.logins],
    surroundingsOf(repo, planned.app.cwd),
    digestOf(tree.ids, () => true),
  ]);
  const record = `runs/baseline-${digest(inputs)}.json`;
  const known = store.readIfSound(record, v.array(v.string()));
  if (known) return known;
  const doubt = whyBaselineDiffers(repo, change, planned.app.cwd, since);
  if (doubt) return doubt;

  progress?.(`${planned.name}: trying the same on the code from before the change`);
  const old: Job = {
    repo,
    store,
    deadline,
    progress,
    apps,
    tree,
    pages: [],
    functions: [],
    isBaseline: true,
  };
  try {
    const { faults, uncheckedCauses } = await withProjectCopy(repo, { change, since }, (root) =>
      runApp(old, root),
    );
    if (uncheckedCauses[0]) return uncheckedCauses[0];
    const obstacle = faults.find(({ flow }) => !flow);
    if (obstacle && flows.length > 0 && obstacle.rule !== "app-crashed") return obstacle.message;
    // As with an editable Python install, whose copy imports the changed code all the same.
    const ranOriginal = (fault: Met): boolean =>
      change.paths.some((path) => fault.clues?.includes(`${repo.root}/${path}`));
    const keys = faults.filter((fault) => !ranOriginal(fault)).map(keyOf);
    store.writeIfAble(record, keys);
    return keys;
  } catch (error) {
    if (error instanceof CannotCopy) return error.message;
    throw error;
  }
}

/** The faults that the code from before the change has too. */
export async function oldAmong(faults: Met[], job: Job, before: Before): Promise<Set<Met>> {
  const { change, turnStart: since } = before;
  const doubtful = faults.filter((fault) => mayBeOld(fault, before));
  if (doubtful.length === 0) return new Set();
  const planned = job.apps.at(-1) as Planned;
  const met = [...new Set(doubtful.flatMap(({ flow }) => flow ?? []))];
  // A flow may depend on what those before it have written, and a crash on any of them.
  const needsAll = doubtful.some(
    ({ flow, rule }) => rule === "app-crashed" || (flow && planned.flows.includes(flow)),
  );
  const flows = [...new Set([...(needsAll ? planned.flows : []), ...met])].map((flow) =>
    flowToRepeat(flow, planned),
  );
  const oldKeys = await faultsOfBaseline(job, flows, change, since);
  if (typeof oldKeys !== "string")
    return new Set(doubtful.filter((fault) => oldKeys.includes(keyOf(fault))));
  for (const fault of doubtful)
    fault.detail?.push(
      `It counts as new, since the code from before the change did not run: ${oldKeys}`,
    );
  return new Set();
}
