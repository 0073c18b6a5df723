import { join } from "node:path";
import { workingGateFiles } from "../../change/gate-files.ts";
import type { Policy } from "../../config/policy.ts";
import { CONFIG } from "../../model/layout.ts";
import { readTextIfPresent } from "../../system/storage/files.ts";
import type { Gate } from "../gate.ts";
import type { RunContext } from "../run-context.ts";
import type { Request } from "./request.ts";

declare module "../gate.ts" {
  interface Requests {
    verify?: Request;
  }
}

/**
 * The policy of the working tree. A broken one is reported by the integrity gate, and leaves the
 * present one in force.
 */
async function workingOr(policy: Policy, { repo, turnStart }: RunContext): Promise<Policy> {
  if (turnStart === undefined) return policy;
  if (!/^apps\b/m.test(readTextIfPresent(join(repo.root, CONFIG)) ?? "")) return policy;
  const { loadPolicy } = await import("../../config/policy.ts");
  return loadPolicy((folders) => workingGateFiles(repo, folders)).catch(() => policy);
}

export const runtime: Gate = {
  name: "runtime",
  stage: "apps",
  compares: "runs",
  waivers: "none",
  async check({ change, policy, requests, run }) {
    if (change.paths.length === 0 && !requests.verify) return undefined;
    const working = await workingOr(policy, run);
    if (![working, policy].some(({ config }) => Object.keys(config.apps).length > 0))
      return undefined;
    const { runApps } = await import("./index.ts");
    const { apps, findings, unchecked } = await runApps(
      policy,
      working,
      change,
      run,
      requests.verify,
    );
    return apps.length + findings.length > 0 ? { findings, unchecked, notes: { apps } } : undefined;
  },
};
