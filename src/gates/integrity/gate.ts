import { isInside, SCREENSHOTS } from "../../model/layout.ts";
import type { Gate } from "../gate.ts";

export const integrity: Gate = {
  name: "integrity",
  stage: "static",
  // Each of its findings is a difference between two versions already.
  compares: "nothing",
  waivers: "applied",
  unwaivableRules: ["gate-changed"],
  async check(context) {
    const { change } = context;
    const { checkIntegrity } = await import("./index.ts");
    const { findings, unchecked } = await checkIntegrity(context);
    const honesty = await (await import("./honesty/index.ts")).checkHonesty(context);
    const touchesGate =
      change.gateFileEdits.length > 0 ||
      change.clearedGoal ||
      change.paths.some((path) => isInside(path, SCREENSHOTS));
    const own = touchesGate ? await (await import("./gate-changed.ts")).gateChanges(change) : [];
    return {
      findings: [...findings, ...honesty.findings, ...own],
      unchecked: [...unchecked, ...honesty.unchecked],
    };
  },
};
