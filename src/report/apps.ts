import type { Colors } from "picocolors/types";
import { type AppRun, accessOf, coverageOf } from "../model/app-run.ts";
import { EVIDENCE } from "../model/layout.ts";
import { count, plain } from "./plain.ts";

const COLORS = { passed: "green", failed: "red", skipped: "yellow" } as const;
const MOST_ROUTES = 8;

export function appLines(apps: AppRun[], colors: Colors): string[] {
  const lines = apps.flatMap((run) => {
    const unvisited = run.pages.filter(({ visited }) => !visited);
    const visited = run.pages.filter((page) => page.visited).map(({ route }) => route);
    const notes = [
      run.remembered && "not started again, since it passed on these same files",
      visited.length > 0 && `pages that the change reaches: ${visited.join(", ")}`,
      ...unvisited
        .slice(0, MOST_ROUTES)
        .map(({ route, cause }) => `not visited: ${route}, since ${cause}`),
      unvisited.length > MOST_ROUTES &&
        `not visited: ${count(unvisited.length - MOST_ROUTES, "more page")}`,
      coverageOf(run),
      accessOf(run),
      run.canaries.length > 0 && `looked for the values of ${run.canaries.join(", ")}`,
      run.blockedHosts.length > 0 && `blocked requests to ${run.blockedHosts.join(", ")}`,
    ];
    const flows = run.flows.flatMap(({ name, status, steps, outline }) => [
      `  ${colors[COLORS[status]](status.padEnd(7))} ${plain(name)} (` +
        `${count(steps.length, "step")})`,
      ...(outline?.split("\n").map((line) => `    ${plain(line)}`) ?? []),
      ...steps.flatMap(({ images }) =>
        Object.values(images ?? {}).map((path) => `    screenshot: ${plain(path)}`),
      ),
    ]);
    return [
      colors.bold(plain(run.name)),
      ...flows,
      ...notes.filter((note) => typeof note === "string").map((note) => `  ${plain(note)}`),
    ];
  });
  return apps.some(({ remembered }) => !remembered)
    ? [...lines, `report: ${EVIDENCE}/report.html`]
    : lines;
}
