import { SEPARATOR, type Settings } from "./settings.ts";

/** Ruff's groups of rules under their present names. */
const RUFF_NAMES: Record<string, string> = { TCH: "TC", TRIO: "ASYNC" };

function plainSetting(path: string, values: string[]): [string, string[]] {
  const keys = path.split(SEPARATOR);
  const [owner, key] = [keys.slice(0, -1), keys.at(-1) ?? ""];
  if (keys.includes("rules") && /^(?:preset|all)$/.test(key) && values[0] !== "false")
    return [[...owner, "recommended"].join(SEPARATOR), [String(values[0] !== "none")]];
  if (keys.includes("rules") && key === "level") return [owner.join(SEPARATOR), values];
  const isRuffs = /select$|ignore$/.test(key);
  return [
    path,
    isRuffs
      ? values.map((one) => one.replace(/^[A-Z]+/, (name) => RUFF_NAMES[name] ?? name))
      : values,
  ];
}

/** One spelling for what a tool lets one write in several. */
export const plainly = (settings: Settings): Settings =>
  new Map([...settings].map(([path, values]) => plainSetting(path, values)));

/** A rule keeps its name in another group or plugin, and an option in another section. */
function identityOf(path: string): string {
  const keys = path.split(SEPARATOR);
  const key = (keys.at(-1) ?? "").replace(/.*\//, "").replace(/^extend[-_]/, "");
  const scope = keys.filter((one) =>
    /^(?:overrides|coverage|formatter|format|rules|per-file-ignores)$/.test(one),
  );
  return [keys[0] === "tool" ? keys[1] : "", ...scope, key].join(" ");
}

/** The old settings, with each that has only moved under the path that it has now. */
export function movedAlong(before: Settings, after: Settings): Settings {
  const moved = new Map(before);
  const fresh = [...after.keys()].filter((path) => !before.has(path));
  for (const [path, values] of before) {
    const heir = fresh.find((other) => identityOf(other) === identityOf(path));
    // ESLint's own rule is turned off for the plugin's rule of the same name.
    const isLeft = !after.has(path) || (after.get(path)?.[0] === "off" && heir?.includes("/"));
    if (!heir || !isLeft) continue;
    moved.set(heir, values);
    if (after.has(path)) moved.set(path, ["off"]);
    else moved.delete(path);
  }
  return moved;
}

/** A glob without what only says "anywhere" or "and all below". */
export const plainGlob = (glob: string): string =>
  glob.replace(/^!*(?:\.\/|\*\*\/)?|(?:\/\*\*)?(?:\/\*?)?$/g, "");
