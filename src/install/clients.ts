import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Client } from "../clients/contract.ts";
import { CLIENTS, DEFAULT_CLIENT } from "../clients/index.ts";
import { Failure } from "../model/failure.ts";
import type { Repo } from "../system/git/repo.ts";
import { textAt } from "./plan.ts";

/** Those in whose settings notyet stands. */
export async function registeredClients(repo: Repo): Promise<Client[]> {
  const setUps = await Promise.all(CLIENTS.map((client) => client.setUp()));
  return CLIENTS.filter((_, at) => setUps[at]?.isRegistered((path) => textAt(repo, path)));
}

export const isUsedWith = (repo: Repo, { signs }: Client): boolean =>
  signs.some((path) => existsSync(join(repo.root, path)));

/** Claude Code, those that are registered, and those named or, with none named, in use. */
export async function clientsToRegister(repo: Repo, names: string[]): Promise<Client[]> {
  if (process.platform === "win32") {
    if (names.every((name) => name === DEFAULT_CLIENT.name)) return [DEFAULT_CLIENT];
    throw new Failure(
      "usage",
      "on Windows only Claude Code can be registered; use WSL for the others",
    );
  }
  const registered = await registeredClients(repo);
  const isWanted = (client: Client): boolean =>
    names.length > 0 ? names.includes(client.name) : isUsedWith(repo, client);
  return CLIENTS.filter(
    (client) => client === DEFAULT_CLIENT || registered.includes(client) || isWanted(client),
  );
}
