import { claudeCode } from "./claude-code/client.ts";
import type { Client } from "./contract.ts";

export const CLIENTS: Client[] = [claudeCode];

/** The one that is meant where none is named, as in every registration of the first release. */
export const DEFAULT_CLIENT: Client = claudeCode;

export function settingsFilesOf({ settingsFiles: { shared, local } }: Client): string[] {
  return local ? [shared, local] : [shared];
}

export const SETTINGS_FILES = CLIENTS.flatMap(settingsFilesOf);

export function clientWithSettingsAt(path: string): Client | undefined {
  return CLIENTS.find((client) => settingsFilesOf(client).includes(path));
}
