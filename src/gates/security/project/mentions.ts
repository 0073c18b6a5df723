import type { Mentions, Program } from "../../../flow/index.ts";
import { cached } from "../../../model/maps.ts";
import type { Node } from "../../../syntax/node.ts";

/** For each search and each file that it went through: the functions with a mention that counts. */
export type StoredMentions = [subject: string, files: [path: string, units: number[]][]][];

/** It stands among a file's functions where a mention is on an object of unknown kind. */
const UNKNOWN_OWNER = 0;

/**
 * Finding out that a `get` or an `execute` is another class's takes the summary of the function
 * round it. This remembers the answers for as long as their files stay as they are.
 */
export class MentionMemory {
  private readonly bySubject: Map<string, Map<string, number[]>>;
  /** Each version of the project has its own text of these, so nothing is kept about them. */
  private readonly unsteady: Set<string>;
  private readonly forgotten = new Set<string>();

  constructor(stored: StoredMentions, drifted: string[], changed: string[]) {
    const outdated = new Set([...drifted, ...changed]);
    this.unsteady = new Set(changed);
    this.bySubject = new Map(
      stored.map(([subject, files]) => [
        subject,
        new Map(files.filter(([path]) => !outdated.has(path))),
      ]),
    );
  }

  /** What these names mean in other files may differ from the record, and between the versions. */
  forget(names: Set<string>): void {
    for (const name of names) this.forgotten.add(name);
  }

  private isForgotten(subject: string): boolean {
    return this.forgotten.size > 0 && subject.split(/[ ,#]/).some((one) => this.forgotten.has(one));
  }

  for(subject: string, unitOf: (program: Program, node: Node) => number): Mentions | undefined {
    if (this.isForgotten(subject)) return undefined;
    const files = cached(this.bySubject, subject, () => new Map<string, number[]>());
    return {
      areNoneIn: (path) => !!files.get(path)?.every((unit) => unit === UNKNOWN_OWNER),
      mayLeadBack: (program, mention) =>
        files.get(program.path)?.includes(unitOf(program, mention)) ?? true,
      haveUnknownOwner: () => [...files.values()].some((units) => units.includes(UNKNOWN_OWNER)),
      note: (program, leadingBack, hasUnknownOwner) => {
        if (this.unsteady.has(program.path)) return;
        const isUnknown = hasUnknownOwner || files.get(program.path)?.includes(UNKNOWN_OWNER);
        const units = new Set(leadingBack.map((node) => unitOf(program, node)));
        files.set(program.path, [...units, ...(isUnknown ? [UNKNOWN_OWNER] : [])]);
      },
    };
  }

  stored(): StoredMentions {
    return [...this.bySubject]
      .filter(([subject]) => !this.isForgotten(subject))
      .map(([subject, files]) => [subject, [...files]]);
  }
}
