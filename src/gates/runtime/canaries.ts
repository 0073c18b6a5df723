import { digest } from "../../system/digest.ts";
import type { Fault } from "./fault.ts";

/**
 * Dummy values for an app's secrets. Each is the same on every run in a worktree, so that build
 * caches stay valid.
 */
export class Canaries {
  readonly env: Record<string, string>;

  constructor(root: string, names: string[]) {
    this.env = Object.fromEntries(
      names.map((name) => [name, `canary${digest(`${root} ${name}`).slice(0, 30)}`]),
    );
  }

  get isEmpty(): boolean {
    return Object.keys(this.env).length === 0;
  }

  faultsIn(text: string, where: string): Fault[] {
    const found = Object.entries(this.env).filter(([, value]) => text.includes(value));
    return found.map(([name]) => ({
      rule: "secret-reached-browser",
      message: `the value of ${name} reached the client`,
      detail: [`It stands in ${where}.`],
    }));
  }
}
