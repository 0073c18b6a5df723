import { readdirSync, readFileSync, readlinkSync } from "node:fs";

/** The processes whose working folder is inside this one. */
export function processesIn(folder) {
  return readdirSync("/proc").filter((id) => {
    try {
      return /^\d+$/.test(id) && readlinkSync(`/proc/${id}/cwd`).startsWith(folder);
    } catch {
      return false;
    }
  });
}

export async function until(holds) {
  for (let waited = 0; waited < 600 && !holds(); waited++) await Bun.sleep(50);
  return holds();
}

/** The processes whose command line holds this text. */
export function processesNaming(text) {
  return readdirSync("/proc").filter((id) => {
    try {
      return /^\d+$/.test(id) && readFileSync(`/proc/${id}/cmdline`, "utf8").includes(text);
    } catch {
      return false;
    }
  });
}
