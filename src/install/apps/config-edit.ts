import { type Document, isMap, parseDocument, visit } from "yaml";
import { plain, withoutControls } from "../../report/plain.ts";
import type { Outcome } from "./prove.ts";

/** Once a line of a draft has lost its `#`, the block is the user's. */
const DRAFT = /\n?^# Draft of the app ([\w-]+), .*\n(?:#.*\n)*?# End of the draft of \1\.$\n?/gm;
const STYLE = { lineWidth: 0 };

function addEntries(document: Document, { name, entries, notes }: Outcome): void {
  if (!isMap(document.get("apps"))) document.set("apps", document.createNode({}));
  for (const [key, recipe] of Object.entries(entries)) {
    const node = document.createNode(recipe, { aliasDuplicateObjects: false });
    visit(node, { Seq: (_, list) => void Object.assign(list, { flow: true }) });
    if (key === name && notes.length > 0)
      node.commentBefore = notes.map((note) => ` ${plain(note)}`).join("\n");
    document.setIn(["apps", key], node);
  }
}

function sectionOf(text: string, outcomes: Outcome[]): string {
  const document = parseDocument(text);
  for (const outcome of outcomes) addEntries(document, outcome);
  return document.toString(STYLE);
}

function withApps(config: string, outcomes: Outcome[]): string {
  if (outcomes.length === 0) return config;
  if (parseDocument(config).has("apps")) return sectionOf(config, outcomes);
  return `${config}${config && "\n"}${sectionOf("", outcomes)}`;
}

function draftOf(outcome: Outcome): string {
  const { name, obstacles, advice } = outcome;
  const lines = [
    `Draft of the app ${name}, which \`notyet skill\` could not prove. Its next run ` +
      "replaces this block.",
    ...obstacles.map((obstacle) => `Failed: ${plain(obstacle)}`),
    ...advice.map((step) => `Try: ${plain(step)}`),
    ...sectionOf("", [outcome]).trimEnd().split("\n").map(withoutControls),
    `End of the draft of ${name}.`,
  ];
  return `\n${lines.map((line) => `# ${line}\n`).join("")}`;
}

/**
 * The config with the proven apps under `apps`, and a commented draft of each of the others at its
 * end.
 */
export function withOutcomes(config: string, outcomes: Outcome[]): string {
  const text = config.replaceAll("\r\n", "\n").replace(/(?<=[^\n])$/, "\n");
  const isRedone = (name: string | undefined): boolean =>
    outcomes.some((outcome) => outcome.name === name);
  // The drafts are taken out meanwhile, since the YAML printer may indent a comment.
  const kept = [...text.matchAll(DRAFT)]
    .filter(([, name]) => !isRedone(name))
    .map(([block]) => block);
  const proven = outcomes.filter(({ isProven }) => isProven);
  const drafts = outcomes.filter(({ isProven }) => !isProven).map(draftOf);
  const edited = [withApps(text.replace(DRAFT, ""), proven), ...kept, ...drafts].join("");
  return config.includes("\r\n") ? edited.replaceAll("\n", "\r\n") : edited;
}
