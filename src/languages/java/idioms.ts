import type { Idioms } from "../contract/idioms.ts";
import { security } from "./security.ts";

export const javaIdioms: Idioms = {
  exportsOf: () => [],
  canExportDefault: () => false,
  security,
};
