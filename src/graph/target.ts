/** What an import leads to. */
export type Target =
  | { is: "file"; path: string }
  /** `name` is the whole specifier, with `node:` before a built-in module's. */
  | { is: "package"; name: string; undeclared?: string }
  | { is: "unresolved" };

export const UNRESOLVED: Target = { is: "unresolved" };
