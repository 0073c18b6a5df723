import { end } from "./src/system/ending.ts";

const args = process.argv.slice(2);

// Hooks run hundreds of times a day, so they load nothing of the command line.
// Copilot starts the hooks of Claude Code's settings without their arguments.
const isHook =
  args.length === 0
    ? !!process.env.CLAUDE_PROJECT_DIR
    : /^hook(?: --plugin| --client [a-z-]+)?$/.test(args.join(" "));
end(
  isHook
    ? await (await import("./src/cli/hook.ts")).run(args.slice(1))
    : await (await import("./src/cli/run.ts")).run(args),
);
