import type { Syntax } from "../../syntax/script.ts";

// The TSX grammar also reads the type annotations that Flow puts into .js files.
export const JAVASCRIPT: Syntax = { family: "js", grammars: ["javascript", "tsx"] };
export const TYPESCRIPT: Syntax = { family: "js", grammars: ["typescript"] };
export const TSX: Syntax = { family: "js", grammars: ["tsx"] };

export const MARKUP = new Set(["html", "htm", "vue", "svelte", "astro"]);
