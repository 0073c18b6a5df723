import { join } from "node:path";
import pixelmatch from "pixelmatch";
import type { Page } from "playwright-core";
import { PNG } from "pngjs";
import type { StepOf } from "../../../config/flows.ts";
import { causeOf } from "../../../model/failure.ts";
import { SCREENSHOTS } from "../../../model/layout.ts";
import type { Repo } from "../../../system/git/repo.ts";
import { readBytesIfPresent, writeAtomically } from "../../../system/storage/files.ts";
import { locate } from "../browser/elements.ts";
import { keep } from "../evidence.ts";
import { CannotCheck, type Fault } from "../fault.ts";
import { WITHOUT_DEV_TOOLS } from "./measure.ts";

/** How far two pixels' colours may differ and be the same, from 0 to 1. */
const COLOR_THRESHOLD = 0.05;
const MOST_SHOTS = 3;

function compare(approved: PNG, now: PNG): { share: number; picture: PNG } {
  const [width, height] = [
    Math.max(approved.width, now.width),
    Math.max(approved.height, now.height),
  ];
  const [before, after, picture] = [approved, now, undefined].map((image) => {
    const canvas = new PNG({ width, height });
    if (image) PNG.bitblt(image, canvas, 0, 0, image.width, image.height, 0, 0);
    return canvas;
  }) as [PNG, PNG, PNG];
  const differing = pixelmatch(before.data, after.data, picture.data, width, height, {
    threshold: COLOR_THRESHOLD,
  });
  return {
    share:
      approved.height === now.height && approved.width === now.width
        ? differing / (width * height)
        : 1,
    picture,
  };
}

/** Takes a screenshot, and compares it with the approved one if there is one. */
export async function look(
  page: Page,
  options: StepOf<"screenshot">["screenshot"],
  repo: Repo,
  name: string,
  { approves, keepsEvidence }: { approves: boolean; keepsEvidence: boolean },
): Promise<{ images: Record<string, string>; fault?: Fault }> {
  const write = (file: string, data: Buffer): string =>
    keepsEvidence ? keep(repo, file, data) : "";
  const approvedPath = `${SCREENSHOTS}/${name}.${process.platform}.png`;
  const mask = options.mask.map((target) => locate(page, target));
  const shoot = (): Promise<Buffer> =>
    page.screenshot({
      mask,
      fullPage: options.fullPage,
      animations: "disabled",
      caret: "hide",
      style: WITHOUT_DEV_TOOLS,
      timeout: 15_000,
    });
  const approved = approves ? undefined : readBytesIfPresent(join(repo.root, approvedPath));
  let shot = await shoot();
  // The page may still be drawing, so an image that is approved, or that fails, must be the same
  // twice.
  for (
    let taken = 1;
    taken < MOST_SHOTS && (approves || (approved && !approved.equals(shot)));
    taken++
  ) {
    const previous = shot;
    shot = await shoot();
    if (shot.equals(previous)) break;
  }
  const images = { [options.name]: write(`${name}.png`, shot) };
  if (approves) writeAtomically(join(repo.root, approvedPath), shot, 0o644);
  if (!approved || approved.equals(shot)) return { images };

  let old: PNG;
  try {
    old = PNG.sync.read(approved);
  } catch (error) {
    throw new CannotCheck(`${approvedPath} is no PNG image (${causeOf(error)}); approve it again`);
  }
  const { share, picture } = compare(old, PNG.sync.read(shot));
  if (share <= options.tolerance) return { images };
  const difference = write(`${name}.difference.png`, PNG.sync.write(picture));
  const detail = [
    `${(share * 100).toFixed(2)}% of its pixels differ.`,
    `Approved: ${approvedPath}`,
    `Now: ${images[options.name]}`,
    `Difference: ${difference}`,
  ];
  return {
    images: { approved: approvedPath, now: images[options.name] as string, difference },
    fault: {
      rule: "screenshot-changed",
      message: `"${options.name}" no longer looks as approved`,
      detail,
    },
  };
}
