import { gunzipSync } from "node:zlib";
import * as v from "valibot";
import { once } from "../../../model/maps.ts";
import { type Tab, within } from "../browser/tab.ts";
import { OVERFLOW, runAxe } from "./in-page.ts";

export const PHONE_WIDTH = 375;
const MEASURE_MS = 10_000;
/** The badges of development servers come and go. */
export const WITHOUT_DEV_TOOLS =
  "nextjs-portal, astro-dev-toolbar, #nuxt-devtools-container { display: none !important }";

export const Flaws = v.object({
  overflow: v.object({ pixels: v.number(), element: v.string() }),
  violations: v.array(
    v.object({ id: v.string(), help: v.string(), elements: v.array(v.string()) }),
  ),
});
export type Flaws = v.InferOutput<typeof Flaws>;

const axeScript = once(async () => {
  const { packed } = await import("../../../../generated/axe.ts");
  return runAxe(gunzipSync(Buffer.from(packed, "base64")).toString());
});

async function measure({ page }: Tab): Promise<{ image: Buffer; flaws: Flaws }> {
  const image = await page.screenshot({
    type: "jpeg",
    quality: 70,
    animations: "disabled",
    caret: "initial",
  });
  const violations = await page.evaluate(await axeScript());
  const viewport = page.viewportSize();
  await page.setViewportSize({ width: PHONE_WIDTH, height: 667 });
  const overflow = await page.evaluate(OVERFLOW);
  if (viewport) await page.setViewportSize(viewport);
  return { image, flaws: v.parse(Flaws, { overflow, violations }) };
}

/** Undefined for a page that moved on meanwhile, or is too large to measure in time. */
export const measureLook = (tab: Tab): Promise<{ image: Buffer; flaws: Flaws } | undefined> =>
  within(
    MEASURE_MS,
    measure(tab).catch(() => undefined),
  );
