type Tag = (source: TemplateStringsArray) => RegExp;

/**
 * A regular expression over several lines, written as between slashes. Line breaks and the
 * indentation after them are no part of it.
 */
export function regexWith(flags: string): Tag {
  return ({ raw }) => new RegExp(raw.join("").replace(/\n */g, ""), flags);
}

export const regex = regexWith("");
