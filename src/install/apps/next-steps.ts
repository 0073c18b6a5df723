import { regex } from "../../model/regex.ts";
import type { FoundApp } from "./find-apps.ts";
import type { Trial } from "./trial.ts";

const OUT_OF_TIME =
  /was not ready after|did not end within|Timeout \d+ms|did not load|stopped answering/;
const REMEDIES: [RegExp, string][] = [
  [
    regex`
      was not found|Cannot find (?:module|package)|No module named|missing packages
      |could not determine executable|Command ".*" not found`,
    "Install the project's dependencies, and the tools that run them.",
  ],
  [/It listens on port/, "Make it listen on $PORT, or put {port} into `start`."],
  [
    /ECONNREFUSED|Connection refused/,
    "It wants a service: add one with `ready: { port: true }`, and name it in `needs`.",
  ],
  [
    /`allowHosts` does not name/,
    "If its pages need the hosts that were blocked, name them in `allowHosts`.",
  ],
];

function allSaid(trials: Trial[]): string {
  const faults = trials
    .flatMap((trial) => trial.faults)
    .flatMap(({ message, detail }) => [message, detail]);
  const causes = trials.flatMap((trial) => trial.unchecked).map(({ cause }) => cause);
  return [...faults, ...causes].join("\n");
}

function remedies({ space }: FoundApp, trials: Trial[]): string[] {
  const said = allSaid(trials);
  const example = space.files.find((path) =>
    /^\.env\.(?:example|sample|template|dist)$/.test(path),
  );
  const lacksEnv = example && !space.exists(".env") && !space.exists(".env.local");
  return [
    ...(lacksEnv
      ? [
          `It has ${example} and no .env: copy the one to the other, or set its variables ` +
            "under `env`.",
        ]
      : []),
    ...REMEDIES.filter(([sign]) => sign.test(said)).map(([, remedy]) => remedy),
  ];
}

/** What the user can do about an app that is served, but whose pages have faults. */
export function stepsForFaults(app: FoundApp, trials: Trial[]): string[] {
  return [
    ...remedies(app, trials),
    "Mend those faults, list the harmless ones under `allow`, or run `notyet init --record`.",
  ];
}

/** What the user can do about an app that could not be proven. */
export function stepsForDraft(app: FoundApp, trials: Trial[], patience: number): string[] {
  const { name } = app;
  const longer =
    `If it is only slow, let it be silent for longer: notyet skill ${name} ` +
    `--timeout ${patience * 5}`;
  return [
    ...remedies(app, trials),
    ...(OUT_OF_TIME.test(allSaid(trials)) ? [longer] : []),
    `Run \`notyet skill ${name}\` again, or take the # off the draft's \`apps\`, mend it, ` +
      `and run \`notyet verify ${name}\`.`,
  ];
}
