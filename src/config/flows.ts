import { closest } from "fastest-levenshtein";
import * as v from "valibot";
import {
  Count,
  described,
  Flag,
  GlobList,
  List,
  SECTION,
  Seconds,
  Text,
  Variables,
} from "./fields.ts";
import { readYaml, type YamlDocument } from "./yaml-file.ts";

const Value = v.pipe(v.union([v.string(), v.number()], "must be text"), v.transform(String));
const FINDERS = {
  role: v.optional(Text),
  name: v.optional(Value),
  label: v.optional(Value),
  text: v.optional(Value),
  placeholder: v.optional(Value),
  testId: v.optional(Text),
  css: v.optional(Text),
  nth: v.optional(Count),
};
const Finders = v.strictObject(FINDERS, SECTION);
export type Target = v.InferOutput<typeof Finders>;

const findsOne = ({ role, label, text, placeholder, testId, css }: Target): boolean =>
  [role, label, text, placeholder, testId, css].filter((one) => one !== undefined).length === 1;
const targetWith = <E extends v.ObjectEntries>(entries: E) =>
  v.pipe(
    v.strictObject({ ...FINDERS, ...entries }, SECTION),
    v.check(
      (given) => findsOne(given as Target),
      "must have one of role, label, text, placeholder, testId and css",
    ),
  );

/**
 * A short form beside the full one. A plain union would blame the whole value for one misspelt key
 * in it.
 */
function shortOr<L extends v.GenericSchema>(expand: (text: string) => object, long: L) {
  const short = v.pipe(
    Value,
    v.transform((text) => v.parse(long, expand(text))),
  );
  const formOf = (input: unknown): unknown => {
    if (input === undefined) return v.union([short, long]);
    return typeof input === "object" ? long : short;
  };
  return v.lazy((input) => formOf(input) as v.GenericSchema<unknown, v.InferOutput<L>>);
}

const Element = shortOr((text) => ({ text }), targetWith({}));
const Share = v.pipe(
  v.number("must be a share of the pixels, from 0 to 1"),
  v.minValue(0),
  v.maxValue(1, "must be a share of the pixels, from 0 to 1"),
);
export const Address = v.pipe(Text, v.regex(/^[/{]/, "must be a path that begins with /"));
const Whole = v.pipe(v.number("must be a number"), v.integer("must be a whole number"));
const step = <E extends v.ObjectEntries>(entries: E) =>
  v.strictObject({ ...entries, timeout: v.optional(Seconds) }, SECTION);

const STEPS = {
  open: step({ open: Address }),
  click: step({ click: Element }),
  fill: step({ fill: targetWith({ with: Value }) }),
  press: step({ press: Value }),
  select: step({ select: targetWith({ option: Value }) }),
  check: step({
    check: shortOr((label) => ({ label }), targetWith({ checked: v.optional(Flag, true) })),
  }),
  see: step({ see: Element }),
  notSee: step({ notSee: Element }),
  url: step({ url: Text }),
  viewport: step({
    viewport: v.strictObject({ width: Count, height: Count }, "must be { width, height }"),
  }),
  screenshot: step({
    screenshot: shortOr(
      (name) => ({ name }),
      v.strictObject({
        name: Text,
        mask: v.optional(v.array(Element), []),
        tolerance: v.optional(Share, 0.00002),
        fullPage: v.optional(Flag, false),
      }),
    ),
  }),
  request: step({
    request: v.pipe(
      Text,
      v.regex(/^(?:[A-Z]+ +)?[/{]/, "must be a method and a path, as in GET /api/items"),
    ),
    headers: v.optional(Variables, {}),
    json: v.optional(v.unknown()),
    body: v.optional(Value),
    expect: v.optional(
      v.strictObject(
        {
          status: v.optional(Whole),
          json: v.optional(v.unknown()),
          contains: v.optional(Value),
          headers: v.optional(Variables),
        },
        SECTION,
      ),
      {},
    ),
    save: v.optional(
      described(
        v.record(v.string(), Text, SECTION),
        "Names for parts of the answer's JSON, as in { id: items.0.id }.",
      ),
      {},
    ),
  }),
  exec: step({
    exec: Text,
    stdin: v.optional(Value, ""),
    expect: v.optional(
      v.strictObject(
        {
          exit: v.optional(Whole, 0),
          stdout: v.optional(Value),
          stderr: v.optional(Value),
          json: v.optional(v.unknown()),
        },
        SECTION,
      ),
      {},
    ),
  }),
  as: step({ as: described(Text, "The name of a login, or anonymous.") }),
  hiddenFrom: step({
    hiddenFrom: described(
      v.pipe(
        v.union([Text, v.array(Text)], "must be a list of logins, as in [bob, anonymous]"),
        v.transform((names) => [names].flat()),
        v.nonEmpty("must name a login, or anonymous"),
      ),
      "Those who must not get what the last `open` or `request` gave.",
    ),
    text: v.optional(described(Value, "The text that they must not get, whatever else they do.")),
  }),
  headers: step({ headers: described(Variables, "Headers for all later pages and requests.") }),
};
type Action = keyof typeof STEPS;
export type StepOf<A extends Action> = v.InferOutput<(typeof STEPS)[A]>;
export type Step = StepOf<Action>;

const ACTIONS = Object.keys(STEPS) as Action[];
export const StepSchema = v.lazy((input): v.GenericSchema<unknown, Step> => {
  if (input === undefined) return v.union(Object.values(STEPS));
  const keys = typeof input === "object" ? Object.keys(input ?? {}) : [];
  const action = ACTIONS.find((name) => keys.includes(name));
  const hint = keys[0] ? `; the nearest to \`${keys[0]}\` is \`${closest(keys[0], ACTIONS)}\`` : "";
  return action
    ? STEPS[action]
    : v.custom<Step>(() => false, `is no step${hint}. The steps are ${ACTIONS.join(", ")}`);
});
export const Steps = v.pipe(
  v.array(StepSchema, "must be a list of steps, each after a dash"),
  v.nonEmpty("must have a step"),
);
export const Flows = v.record(v.string(), Steps, SECTION);

export const ANONYMOUS = "anonymous";

const READY = "must be a path, { log: text } or { port: true }";
const Ready = v.union(
  [
    Address,
    v.strictObject({ log: Text }),
    v.strictObject({ port: v.literal(true), log: v.optional(Text) }),
  ],
  READY,
);

const OneStep = v.pipe(
  StepSchema,
  v.transform((step) => [step]),
);
const Login = v.lazy((input): v.GenericSchema<unknown, Step[]> => {
  if (input === undefined) return v.union([Steps, OneStep]);
  return Array.isArray(input) ? Steps : OneStep;
});
const LoginName = v.pipe(
  v.string(),
  v.notValue(ANONYMOUS, `cannot be a login, since \`as: ${ANONYMOUS}\` stands for nobody`),
);

export const App = v.strictObject(
  {
    cwd: v.optional(described(Text, "Its folder, from the repository's root."), "."),
    when: v.optional(
      described(
        GlobList,
        "Globs of the files on whose change a stop verifies it. By default, all.",
      ),
    ),
    build: v.optional(described(Text, "A shell line that builds it.")),
    setup: v.optional(
      described(
        Text,
        "A shell line for migrations and seeds. {dir} is an empty folder for this run.",
      ),
    ),
    start: v.optional(
      described(Text, "A shell line that serves it on {port}. A command-line app has none."),
    ),
    ready: v.optional(
      described(Ready, "What shows that it is up. { port: true } is for a service."),
      "/",
    ),
    timeout: v.optional(described(Seconds, "Seconds to become ready."), 60),
    buildTimeout: v.optional(
      described(Seconds, "Seconds for `build`, and again for `setup`."),
      300,
    ),
    stepTimeout: v.optional(described(Seconds, "Seconds that a step waits."), 5),
    env: v.optional(Variables, {}),
    needs: v.optional(
      described(List, "Apps that are started first. {url:NAME} and {port:NAME} lead to one."),
      [],
    ),
    allow: v.optional(described(List, "Parts of messages or URLs whose errors are harmless."), []),
    allowHosts: v.optional(described(List, "Hosts outside this machine that pages may reach."), []),
    secrets: v.optional(
      described(List, "Variables that get dummy values, which must not reach the browser."),
      [],
    ),
    params: v.optional(
      described(Variables, "Example values for dynamic routes, as in { slug: hello }."),
      {},
    ),
    logins: v.optional(
      described(v.record(LoginName, Login, SECTION), "The steps that sign each user in."),
      {},
    ),
    public: v.optional(
      described(
        v.array(Address, "must be a list of paths"),
        "Paths that are meant to need no login, as in /docs/* or /posts/:id.",
      ),
    ),
    flows: v.optional(Flows, {}),
  },
  SECTION,
);
export type App = v.InferOutput<typeof App>;

/** A database or the like: it has a port, and no pages. */
export const isService = ({ ready }: App): boolean => typeof ready === "object" && "port" in ready;

/** A service that starts with the apps which need it, and has nothing of its own to verify. */
export function isOnlyNeeded(apps: Record<string, App>, name: string): boolean {
  const app = apps[name];
  return !!app && isService(app) && Object.values(apps).some(({ needs }) => needs.includes(name));
}

export interface Flow {
  name: string;
  file: string;
  app?: string | undefined;
  steps: Step[];
  lineOf(step: number): number;
  /** notyet chose its address, which may turn out to be missing, refused or no page at all. */
  isGuess?: boolean;
  isLogin?: boolean;
}

const FlowFile = v.strictObject(
  {
    app: v.optional(Text),
    name: v.optional(Text),
    steps: v.optional(Steps),
    flows: v.optional(Flows, {}),
  },
  SECTION,
);

function flowsIn(document: YamlDocument): Flow[] {
  const own = document.path.replace(/^.*\/|(?:\.flow)?\.ya?ml$/g, "");
  const flow = (name: string, steps: Step[], keys: string[], app?: string): Flow => ({
    name,
    steps,
    app,
    file: document.path,
    lineOf: (at) => document.lineOf([...keys, at]),
  });
  if (Array.isArray(document.value)) return [flow(own, document.parse(Steps), [])];
  const { app, name = own, steps, flows } = document.parse(FlowFile);
  const found = [
    ...(steps ? [flow(name, steps, ["steps"], app)] : []),
    ...Object.entries(flows).map(([key, list]) => flow(key, list, ["flows", key], app)),
  ];
  if (found.length === 0) throw document.failure([], "the file has neither `steps` nor `flows`");
  return found;
}

export const readFlows = (path: string, text: string): Flow[] =>
  readYaml(path, text).flatMap(flowsIn);
