import type { Idioms } from "../contract/idioms.ts";
import { review } from "./review.ts";
import { security } from "./security.ts";

export const goIdioms: Idioms = {
  exportsOf: () => [],
  canExportDefault: () => false,
  security,
  review,
};
