import { TooComplex } from "../../../model/failure.ts";
import type { Finding, Unchecked } from "../../../model/finding.ts";
import { Lines } from "../../../model/lines.ts";
import { groupBy } from "../../../model/maps.ts";
import type { Repo } from "../../../system/git/repo.ts";
import { type FileResult, findingOf } from "../../findings.ts";
import { type GateContext, TIME_RAN_OUT } from "../../gate.ts";
import { ProjectView } from "../project/view.ts";
import { filesGuardedBy } from "./affected.ts";
import type { Cover } from "./cover.ts";
import { urlOfFile } from "./file-routes.ts";
import { isPublic } from "./named.ts";
import { guardOn, routesIn, signsOn } from "./routes.ts";
import type { Sign } from "./signs.ts";
import { identityOf, successorsOf } from "./successors.ts";

const MOST_NAMED = 3;

interface Loss {
  guard: Sign;
  route: Cover;
}

/** A handler that does nothing any more has nothing to guard. */
function isEmpty({ program, endpoint }: Cover): boolean {
  const body = program.functionAt(endpoint.code.at(-1))?.field("body");
  return !!body && /^(?:\{\s*\}|pass)$/.test(program.codeOf(body).trim());
}

/** Something new that may be a guard is taken for the old one's replacement. */
function lossOf(old: Cover, routes: Cover[], guards: string[]): Loss | undefined {
  const [route] = routes;
  if (route && isEmpty(route)) return undefined;
  const guard = route && !routes.some((one) => guardOn(one, guards)) && guardOn(old, guards);
  if (!guard || routes.some((one) => guardOn(one, guards, true))) return undefined;
  const known = new Set([...signsOn(old, guards)].map(({ text }) => text));
  const isReplaced = [...signsOn(route, guards)].some(({ text }) => !known.has(text));
  return isReplaced ? undefined : { guard, route };
}

function titleOf({ endpoint, program, paths }: Cover): string {
  const { label, verb, path, kind } = endpoint;
  const url = paths[0] ?? path;
  if (verb && url) return `${verb} ${url}`;
  if (kind === "view" || kind === "entry") return `the view ${label}`;
  if (kind !== "action" && urlOfFile(program.path)) return `${label} ${url}`;
  return /^(?:loader|actions?)$/.test(label) ? `the ${label}` : label;
}

/** One guard that covered many routes is one finding. */
function findingFor(now: ProjectView, losses: Loss[]): Finding {
  const views = losses.filter(({ route }) => route.endpoint.kind !== "entry");
  const all = views.length > 0 ? views : losses;
  const { guard, route } = all[0] as Loss;
  const { path } = route.program;
  const titles = [...new Set(all.map((one) => titleOf(one.route).replaceAll("\0", "…")))];
  const more = titles.length > MOST_NAMED ? ` and ${titles.length - MOST_NAMED} more` : "";
  const where = guard.program.path === path ? "" : ` in ${guard.program.path}`;
  const text = now.textOf(path);
  const [start, end] = [route.endpoint.node.start, route.endpoint.node.end].map(
    (offset) => route.program.locate(offset).offset,
  ) as [number, number];
  return findingOf(
    { path, text, lines: new Lines(text) },
    {
      rule: "guard-removed",
      span: { start, end },
      message:
        `${titles.slice(0, MOST_NAMED).join(", ")}${more} had the guard ` +
        `\`${guard.text.slice(0, 60)}\`${where}, and ${titles.length > 1 ? "have" : "has"} none now`,
      code: `${path} ${titles[0]}`,
    },
  );
}

/** Compares the routes that the suspect files may have guarded with what they are now. */
export async function removedGuards(
  repo: Repo,
  { change, policy, deadline }: GateContext,
  changed: string[],
  suspects: string[],
): Promise<FileResult> {
  const { guards, public: open } = policy.config.security.auth;
  const now = ProjectView.of(repo, change, policy);
  const [before, ...others] = change.references.map((reference) => now.rewound(reference));
  if (!before) return { findings: [], unchecked: [] };

  const addedRoutes = async (): Promise<Cover[]> => {
    const added: Cover[] = [];
    for (const path of changed) {
      const known = new Set((await routesIn(before, path)).map(identityOf));
      added.push(...(await routesIn(now, path)).filter((one) => !known.has(identityOf(one))));
    }
    return added;
  };
  const cameOpen = async (route: Cover): Promise<boolean> => {
    for (const other of others)
      for (const one of await routesIn(other, route.program.path))
        if (identityOf(one) === identityOf(route) && !guardOn(one, guards)) return true;
    return false;
  };
  let added: Cover[] | undefined;
  const lossesIn = async (path: string): Promise<Loss[]> => {
    const present = groupBy(await routesIn(now, path), identityOf);
    const losses: Loss[] = [];
    for (const old of await routesIn(before, path)) {
      // While a table of URLs stays as it is, its views speak for it.
      if (old.endpoint.kind === "entry" && !changed.includes(path)) continue;
      const same = present.get(identityOf(old));
      if (!same) added ??= await addedRoutes();
      const loss = lossOf(old, same ?? successorsOf(old, added ?? []), guards);
      if (loss && !isPublic(loss.route, open) && !(await cameOpen(loss.route))) losses.push(loss);
    }
    return losses;
  };

  const files = new Set<string>();
  for (const path of suspects) for (const one of await filesGuardedBy(before, path)) files.add(one);
  const losses: Loss[] = [];
  const unchecked: Unchecked[] = [];
  for (const file of [...files].filter((path) => !policy.ignores(path))) {
    if (Date.now() > deadline) {
      unchecked.push({ check: "guard-removed", cause: TIME_RAN_OUT });
      break;
    }
    try {
      losses.push(...(await lossesIn(file)));
    } catch (error) {
      if (!(error instanceof TooComplex)) throw error;
      unchecked.push({ file, cause: error.message });
    }
  }
  for (const { route } of losses) route.program.root.allow(Infinity);
  const byGuard = groupBy(losses, ({ guard }) => guard.node);
  return { findings: [...byGuard.values()].map((group) => findingFor(now, group)), unchecked };
}
