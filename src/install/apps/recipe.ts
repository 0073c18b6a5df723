/** An entry of the config's `apps`. */
export interface Recipe {
  cwd?: string | undefined;
  when?: string[];
  needs?: string[] | undefined;
  env?: Record<string, string> | undefined;
  build?: string | undefined;
  setup?: string | undefined;
  start?: string | undefined;
  ready?: string | { port: true; log?: string } | undefined;
  timeout?: number | undefined;
  buildTimeout?: number | undefined;
  flows?: Record<string, object[]> | undefined;
}

/** What a folder's files say that it is. */
export interface Recognised {
  kind: string;
  /** Its name at the repository's root. */
  role: "web" | "api" | "cli";
  /** The ways in which it may start, the best first. */
  recipes: Recipe[];
}
