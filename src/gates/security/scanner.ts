import { takesShortcuts } from "../../system/self.ts";
import { Store } from "../../system/storage/store.ts";
import type { FileScanner, GateContext } from "../gate.ts";
import { scanFile } from "./scan-file.ts";

/** Below this, reading the cache costs more than it saves. */
const FILES_WORTH_CACHING = 100;

export async function scannerFor({
  repo,
  paths,
  policy,
  requests,
}: GateContext): Promise<FileScanner> {
  const { onlySecrets } = requests;
  if (!repo || onlySecrets || paths.length <= FILES_WORTH_CACHING || !takesShortcuts())
    return { scan: (path, content) => scanFile(path, content, policy, onlySecrets) };

  const { ScanCache } = await import("./scan-cache.ts");
  const cache = new ScanCache(new Store(repo.gitDir), policy);
  return {
    scan: (path, content) => cache.scan(path, content),
    async finish() {
      cache.save();
      return [];
    },
  };
}
