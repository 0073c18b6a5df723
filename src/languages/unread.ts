import { type Content, textOf } from "../model/change.ts";
import { groupBy } from "../model/maps.ts";
import { extensionOf } from "../model/paths.ts";
import type { NotAnalysed } from "../model/verdict.ts";
import { languageOf } from "./index.ts";

/** The languages whose code no gate reads. Endings that data files have too are left out. */
const EXTENSIONS = {
  Assembly: "asm",
  Batch: "bat cmd",
  C: "c h",
  "C#": "cs csx cshtml razor aspx",
  "C++": "cc cpp cxx c++ hh hpp hxx cu ino",
  Clojure: "clj cljs cljc",
  COBOL: "cob cbl",
  CoffeeScript: "coffee",
  Crystal: "cr",
  Cython: "pyx",
  Dart: "dart",
  Elixir: "ex exs heex eex",
  Elm: "elm",
  Erlang: "erl hrl",
  "F#": "fs fsx",
  Fortran: "f90 f95 f03",
  GDScript: "gd",
  Gleam: "gleam",
  Groovy: "groovy gsp",
  Haskell: "hs",
  JSP: "jsp jspx jspf",
  Julia: "jl",
  Jupyter: "ipynb",
  Kotlin: "kt kts",
  Lisp: "lisp el scm rkt",
  Lua: "lua luau",
  Nim: "nim",
  "Objective-C": "m mm",
  OCaml: "ml mli",
  Pascal: "pas",
  Perl: "pl pm",
  PHP: "php phtml",
  PowerShell: "ps1 psm1",
  R: "r",
  Ruby: "rb rake erb",
  Rust: "rs",
  Scala: "scala",
  shell: "sh bash zsh ksh fish",
  Solidity: "sol",
  Swift: "swift",
  Tcl: "tcl",
  "Visual Basic": "vb vbs",
  Zig: "zig",
};
const INTERPRETERS = {
  shell: "sh bash dash zsh ksh fish",
  Ruby: "ruby",
  Perl: "perl",
  PHP: "php",
  Lua: "lua",
  "extensionless Python": "python",
  "extensionless JavaScript": "node deno bun",
};
/** The agent's own set-up, and the settings and generated launchers of build tools. */
const NO_SOURCE = /^\.claude\/|\.gradle\.kts$|(?:^|\/)(?:mvnw|gradlew)(?:\.cmd|\.bat)?$/;
const SHEBANG = /^#! ?\S*\/(?:env +(?:-\S+ +)*)?([a-z]+)/;

function nameIn(table: Record<string, string>, word: string): string | undefined {
  for (const name in table) if (` ${table[name]} `.includes(` ${word} `)) return name;
  return undefined;
}

type Read = (path: string) => Content;

export function unreadLanguageOf(path: string, read: Read): string | undefined {
  if (languageOf(path) || NO_SOURCE.test(path)) return undefined;
  const extension = extensionOf(path);
  if (!extension) return nameIn(INTERPRETERS, SHEBANG.exec(textOf(read(path)) ?? "")?.[1] ?? "");
  const language = nameIn(EXTENSIONS, extension);
  return language && read(path).kind === "text" ? language : undefined;
}

/** The files of each version that are source which no gate reads, the largest group first. */
export function notAnalysedIn(versions: { paths: string[]; read: Read }[]): NotAnalysed[] {
  const languages = new Map<string, string>();
  for (const { paths, read } of versions)
    for (const path of paths) {
      const language = unreadLanguageOf(path, read);
      if (language) languages.set(path, language);
    }
  return [...groupBy(languages, ([, language]) => language)]
    .map(([language, { length }]) => ({ language, files: length }))
    .sort((a, b) => b.files - a.files || (a.language < b.language ? -1 : 1));
}
