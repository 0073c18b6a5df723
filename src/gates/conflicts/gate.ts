import { textOf } from "../../model/change.ts";
import type { Gate } from "../gate.ts";

export const conflicts: Gate = {
  name: "integrity",
  stage: "static",
  compares: "files",
  waivers: "applied",
  async check({ change, paths, policy, requests, isWholeCheck }) {
    const severity = policy.config.rules["conflict-marker"];
    const isReviewed =
      requests.review || (isWholeCheck && (severity === "block" || severity === "disclose"));
    const mayHaveMarkers = (path: string): boolean =>
      /^(?:<{7}|>{7})/m.test(textOf(change.read(path)) ?? "");
    if (isReviewed || !paths.some(mayHaveMarkers)) return undefined;
    return (await import("./index.ts")).conflictScanner(change.workTree?.unmerged ?? []);
  },
};
