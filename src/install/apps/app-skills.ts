import { templates } from "../../../generated/templates.ts";
import { shortened } from "../../report/plain.ts";
import { digest } from "../../system/digest.ts";
import type { Repo } from "../../system/git/repo.ts";
import { registeredClients } from "../clients.ts";
import { managed } from "../init.ts";
import type { Step } from "../plan.ts";
import { placesOfSkill } from "../skill-copies.ts";

/** A skill's name has at most 64 characters, of which `run-` takes four. */
const LONGEST_SLUG = 60;
const SUFFIX_LENGTH = 6;
/** The description, where the name first stands, has at most 1,024. */
const LONGEST_DESCRIBED_NAME = 200;

/**
 * An app's name in the lower-case letters, digits and single hyphens that a skill's name may have.
 */
function slugOf(name: string, all: string[]): string {
  const wordsOf = (text: string): string =>
    (text.toLowerCase().match(/[a-z\d]+/g) ?? ["app"]).join("-");
  const slug = wordsOf(name);
  const isShared = slug !== name && all.some((other) => other !== name && wordsOf(other) === slug);
  if (!isShared && slug.length <= LONGEST_SLUG) return slug;
  const start = slug.slice(0, LONGEST_SLUG - SUFFIX_LENGTH - 1).replace(/-$/, "");
  return `${start}-${digest(name).slice(0, SUFFIX_LENGTH)}`;
}

/**
 * The skills that teach the agent to drive these apps, which are given by name with their kinds.
 */
export async function planAppSkills(repo: Repo, kinds: Map<string, string>): Promise<Step[]> {
  if (kinds.size === 0) return [];
  const clients = await registeredClients(repo);
  const placed = (skill: string, text: string): Step[] =>
    placesOfSkill(skill, clients).map((path) => managed(repo, path, text));
  const steps = [...kinds].flatMap(([name, kind]) => {
    const slug = slugOf(name, [...kinds.keys()]);
    const text = templates.runSkill
      .replace("%slug%", slug)
      .replace("%app%", shortened(name, LONGEST_DESCRIBED_NAME))
      .replaceAll("%app%", name)
      .replace("%kind%", kind);
    return placed(`.claude/skills/run-${slug}/SKILL.md`, text);
  });
  return [...steps, ...placed(".claude/skills/verifier-notyet/SKILL.md", templates.verifierSkill)];
}
