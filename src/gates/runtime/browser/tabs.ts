import type { Browser } from "playwright-core";
import { type Surroundings, Tab } from "./tab.ts";

/** Opens each tab while the flow before it runs, since that takes as long as several steps. */
export class Tabs {
  private readonly open: () => Promise<Tab>;
  private expected: number;
  private spare: Promise<Tab> | undefined;

  constructor(browser: () => Promise<Browser>, around: Surroundings, expected: number) {
    this.open = async () => Tab.open(await browser(), around);
    this.expected = expected;
  }

  async take(): Promise<Tab> {
    const taken = this.spare ?? this.open();
    this.spare = undefined;
    const tab = await taken;
    if (--this.expected > 0) this.spare = this.open();
    // Whoever takes it hears of its failure.
    this.spare?.catch(() => {});
    return tab;
  }
}
