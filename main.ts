import { end } from "./src/system/ending.ts";

const args = process.argv.slice(2);

// Hooks run hundreds of times a day, so they load nothing of the command line.
const isHook = args.length === 1 && args[0] === "hook";
end(
  isHook
    ? await (await import("./src/cli/hook.ts")).run()
    : await (await import("./src/cli/run.ts")).run(args),
);
