import type { FileScanner, GateContext } from "../gate.ts";
import { onePerPlace } from "./one-per-place.ts";
import { scanFile } from "./scan-file.ts";

export async function scannerFor(context: GateContext): Promise<FileScanner> {
  const { repo, policy, requests } = context;
  if (requests.onlySecrets)
    return { scan: (path, content) => scanFile(path, content, policy, "secrets") };
  if (!repo)
    return {
      scan: (path, content) => scanFile(path, content, policy),
      arrange: async (pairs) => onePerPlace(pairs),
    };
  return (await import("./project/scanner.ts")).ProjectScanner.open(repo, context);
}
