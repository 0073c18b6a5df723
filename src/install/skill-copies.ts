import type { Client } from "../clients/contract.ts";
import { DEFAULT_CLIENT } from "../clients/index.ts";

const OWN_FOLDER = DEFAULT_CLIENT.reads.skills;

/** A skill's path in the folder of each of these clients, once for those that share a folder. */
export function placesOfSkill(path: string, clients: Client[]): string[] {
  const folders = new Set([OWN_FOLDER, ...clients.map(({ reads }) => reads.skills)]);
  return [...folders].map((folder) => folder + path.slice(OWN_FOLDER.length));
}
