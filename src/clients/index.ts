import { claudeCode } from "./claude-code/client.ts";
import { codex } from "./codex/client.ts";
import type { Client } from "./contract.ts";
import { copilot } from "./copilot/client.ts";
import { cursor } from "./cursor/client.ts";
import { gemini } from "./gemini/client.ts";
import { opencode } from "./opencode/client.ts";

export const CLIENTS: Client[] = [claudeCode, codex, gemini, copilot, opencode, cursor];

/** The one that is meant where none is named, as in every registration of the first release. */
export const DEFAULT_CLIENT: Client = claudeCode;

export function settingsFilesOf({ settingsFiles: { shared, local } }: Client): string[] {
  return local ? [shared, local] : [shared];
}

const gateFilesOf = (client: Client): string[] => [
  ...settingsFilesOf(client),
  ...(client.settingsFiles.switches ?? []),
];

export const SETTINGS_FILES = CLIENTS.flatMap(gateFilesOf);

export function clientWithSettingsAt(path: string): Client | undefined {
  return CLIENTS.find((client) => gateFilesOf(client).includes(path));
}
