import * as v from "valibot";
import { SEVERITIES } from "../model/finding.ts";
import { Architecture } from "./architecture.ts";
import { Count, described, GlobList, List, SECTION, Seconds, Text, Variables } from "./fields.ts";
import { App } from "./flows.ts";

const Security = v.strictObject(
  {
    sanitizers: v.optional(
      described(List, "Names of your own functions whose result is safe for every sink."),
      [],
    ),
    auth: v.optional(
      v.strictObject(
        {
          guards: v.optional(
            described(
              List,
              "Names of the functions, wrappers or middleware of which every route needs one.",
            ),
            [],
          ),
          public: v.optional(
            described(GlobList, "Globs of the files, or the URL paths, that need no guard."),
            [],
          ),
        },
        SECTION,
      ),
      {},
    ),
  },
  SECTION,
);

const CommandSettings = v.strictObject(
  {
    run: described(Text, "A shell line. {files} stands for the changed files that `when` matches."),
    when: v.optional(
      described(GlobList, "Globs of the files that it depends on. By default, all."),
    ),
    cwd: v.optional(described(Text, "Its folder, from the repository's root."), "."),
    timeout: v.optional(described(Seconds, "Seconds after which it fails."), 300),
    after: v.optional(described(List, "Commands that must pass first."), []),
    retries: v.optional(
      described(
        v.pipe(v.number(), v.integer(), v.minValue(0, "must be 0 or more")),
        "Reruns after a failure.",
      ),
      0,
    ),
    env: v.optional(described(Variables, "Variables to add to its environment."), {}),
  },
  "must be a shell line, or a set of `key: value` lines with `run`",
);
export type Command = v.InferOutput<typeof CommandSettings>;
const CommandLine = v.pipe(
  Text,
  v.transform((run): Command => v.parse(CommandSettings, { run })),
);
// A union would blame the whole entry for one misspelt key in it.
const Command = v.lazy((input) => {
  if (input === undefined) return v.union([CommandLine, CommandSettings]);
  return typeof input === "string" ? CommandLine : CommandSettings;
});

const Budget = v.pipe(v.number("must be a number of seconds"), v.minValue(0, "must be 0 or more"));

export const ConfigSchema = v.strictObject(
  {
    attempts: v.optional(
      described(
        Count,
        "Blocks in a row without progress before the turn is handed over to the user.",
      ),
      3,
    ),
    maxBlocks: v.optional(
      described(Count, "Blocks in one turn before it is handed over, whatever the progress."),
      100,
    ),
    agentMayIgnore: v.optional(
      described(
        v.boolean("must be true or false"),
        "When false, a new verify-ignore comment waives nothing.",
      ),
      true,
    ),
    ignore: v.optional(
      described(GlobList, "Globs, from the repository's root, of files that are not checked."),
      [],
    ),
    rules: v.optional(
      described(
        v.record(
          v.string(),
          v.picklist([...SEVERITIES, "off"], "must be block, disclose, warn or off"),
          SECTION,
        ),
        "A severity for each rule that should not keep its own.",
      ),
      {},
    ),
    ruleDirs: v.optional(
      described(List, "Folders that hold your own rules, in ast-grep's YAML."),
      [],
    ),
    security: v.optional(described(Security, "Settings of the security gate."), {}),
    architecture: v.optional(
      described(
        Architecture,
        "The structure, purity, boundaries and conventions that the code must keep.",
      ),
    ),
    commands: v.optional(
      described(
        v.record(v.string(), Command, SECTION),
        "The project's commands that must pass, by name.",
      ),
      {},
    ),
    mutation: v.optional(
      v.strictObject(
        {
          budget: v.optional(
            described(Budget, "Seconds for mutating the changed lines. 0 turns that off."),
            15,
          ),
        },
        SECTION,
      ),
      {},
    ),
    apps: v.optional(
      described(
        v.record(
          v.pipe(v.string(), v.regex(/^\w[\w-]*$/, "must be named in letters, digits and dashes")),
          App,
          SECTION,
        ),
        "The apps that must start and pass their flows, by name.",
      ),
      {},
    ),
  },
  SECTION,
);

export type Config = v.InferOutput<typeof ConfigSchema>;
