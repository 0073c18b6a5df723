import type { ReviewIdioms } from "../contract/idioms.ts";

export const review = {} as ReviewIdioms;
