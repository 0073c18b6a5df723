import { presets } from "../../generated/presets.ts";
import { Failure } from "../model/failure.ts";
import { CONFIG } from "../model/layout.ts";
import type { Repo } from "../system/git/repo.ts";
import { decode } from "../system/storage/files.ts";
import { bytesAt, removing, type Step, writing } from "./plan.ts";

export const PRESET_NAMES = Object.keys(presets);
export const presetFolder = (name: string): string => `.claude/skills/notyet-${name}`;

const HEALTH_SCRIPT =
  "#!/bin/sh\n# What is left to do, in one module or in all.\n" +
  'exec "$(dirname "$0")/../../../hooks/notyet.sh" health "$@"\n';

function filesOf(name: string): [string, string][] {
  const { "config.yaml": _, ...files } = presets[name] ?? {};
  return Object.entries({ ...files, "scripts/health.sh": HEALTH_SCRIPT }).map(([path, text]) => [
    `${presetFolder(name)}/${path}`,
    text,
  ]);
}

const textOf = (bytes: Uint8Array | undefined): string | undefined => bytes && decode(bytes);

/** Adds a preset's section to the config that the steps leave, and its skill to them. */
export function withPreset(repo: Repo, steps: Step[], name: string): Step[] {
  const planned = steps.find(({ path }) => path === CONFIG);
  const config = textOf(planned && "data" in planned ? planned.data : bytesAt(repo, CONFIG)) ?? "";
  const section = presets[name]?.["config.yaml"] ?? "";
  const eol = config.includes("\r\n") ? "\r\n" : "\n";
  const hasOwn = /^architecture:/m.test(config);
  if (hasOwn && !config.includes(section.split("\n")[0] as string))
    throw new Failure(
      "settings",
      `${CONFIG} has an \`architecture\` already; remove it to use the preset`,
    );
  const skill = filesOf(name).map(([path, text]): Step => {
    const present = textOf(bytesAt(repo, path));
    return present === undefined || present === text
      ? writing(repo, path, text, path.endsWith(".sh"))
      : { path, action: "keep", why: "edited by you" };
  });
  return steps.flatMap((step) => {
    if (step !== planned) return [step];
    const extended = config + `\n${section}`.replaceAll("\n", eol);
    return [hasOwn ? step : writing(repo, CONFIG, extended), ...skill];
  });
}

export function removingPresets(repo: Repo): Step[] {
  return PRESET_NAMES.flatMap(filesOf).flatMap(([path, text]) =>
    textOf(bytesAt(repo, path))?.replaceAll("\r\n", "\n") === text ? removing(repo, path) : [],
  );
}
