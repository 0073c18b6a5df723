import { posix } from "node:path";
import { structuredPatch } from "diff";
import * as v from "valibot";
import { digestOf } from "../../../change/contents.ts";
import { CannotCopy, withProjectCopy } from "../../../change/project-copy.ts";
import type { Flow } from "../../../config/flows.ts";
import { type Change, type Content, textOf } from "../../../model/change.ts";
import { digest } from "../../../system/digest.ts";
import type { Planned } from "../plan.ts";
import { type Job, type Met, runApp } from "./run.ts";

const LONGEST_DIFF = 2000;

/**
 * Errors that no flow of the user's would have shown, so that the app may have had them for long.
 */
const mayBeOld = ({ isWarning, isCaught, flow, rule }: Met): boolean =>
  !isWarning && rule !== "secret-reached-browser" && !!(isCaught || flow?.isGuess);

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

function keyOf({ flow, rule, message, logged, place }: Met): string {
  const words = `${message} ${logged}`.replace(/\d{3,}|\/\S*notyet-\S+/g, "#");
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
  const inputs = JSON.stringify([apps, [...planned.logins], digestOf(tree.ids, () => true)]);
  const record = `runs/baseline-${digest(inputs)}.json`;
  const known = store.readIfSound(record, v.array(v.string()));
  if (known) return known;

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
    const obstacle = uncheckedCauses[0] ?? faults.find(({ flow }) => !flow)?.message;
    if (obstacle) return obstacle;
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
export async function oldAmong(
  faults: Met[],
  job: Job,
  change: Change,
  since: number | undefined,
): Promise<Set<Met>> {
  const doubtful = faults.filter((fault) => mayBeOld(fault) && !isOnAddedLine(fault, change));
  if (doubtful.length === 0) return new Set();
  const planned = job.apps.at(-1) as Planned;
  const flows = [...new Set(doubtful.flatMap(({ flow }) => flow ?? []))].map((flow) =>
    flowToRepeat(flow, planned),
  );
  const earlierOnes = await faultsOfBaseline(job, flows, change, since);
  if (typeof earlierOnes !== "string")
    return new Set(doubtful.filter((fault) => earlierOnes.includes(keyOf(fault))));
  for (const fault of doubtful)
    fault.detail?.push(
      `It counts as new, since the code from before the change did not run: ${earlierOnes}`,
    );
  return new Set();
}
