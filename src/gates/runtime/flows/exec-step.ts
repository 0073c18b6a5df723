import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { StepOf } from "../../../config/flows.ts";
import { hideSecretsOfLine } from "../../../report/masker.ts";
import { finish, supervise } from "../../../system/processes/supervise.ts";
import { readStart } from "../../../system/storage/files.ts";
import { removeScratch, scratchFolder } from "../../../system/storage/scratch.ts";
import { CannotCheck, unmet } from "../fault.ts";
import type { Server } from "../servers/server.ts";
import { fillIn } from "../servers/variables.ts";
import { expectJson, expectText, shown } from "./expectations.ts";

const LONGEST_OUTPUT = 4 * 2 ** 20;

export async function runExec(
  step: StepOf<"exec">,
  { cwd, env, placeholders }: Pick<Server, "cwd" | "env" | "placeholders">,
  saved: Map<string, unknown>,
  timeout: number,
): Promise<void> {
  hideSecretsOfLine(step.exec);
  const folder = scratchFolder("exec");
  try {
    const [stdinFile, stderrFile] = [join(folder, "in"), join(folder, "err")];
    writeFileSync(stdinFile, step.stdin);
    writeFileSync(stderrFile, "");
    // A saved value came from the app, so the shell gets it as a parameter and never as code.
    const args: string[] = [];
    const fixed = new Map(
      [...placeholders].filter(
        ([name]) => !saved.has(name) || saved.get(name) === placeholders.get(name),
      ),
    );
    const script = fillIn(step.exec, fixed).replace(
      /(["']?)(?<!\$)\{([\w:-]+)\}\1/g,
      (whole, _, name: string) =>
        saved.has(name) ? `"\${${args.push(String(saved.get(name)))}}"` : whole,
    );
    const chunks: Buffer[] = [];
    let length = 0;
    const onOutput = (chunk: Buffer): void => {
      if (length < LONGEST_OUTPUT) chunks.push(chunk);
      length += chunk.length;
    };
    const deadline = Date.now() + timeout;
    const code = await finish(
      supervise({ script, args, cwd, env, stdinFile, stderrFile, onOutput }),
      () => deadline,
    );
    const [stdout = "", stderr = ""] = [
      Buffer.concat(chunks),
      readStart(stderrFile, LONGEST_OUTPUT),
    ].map((bytes) => stripVTControlCharacters(bytes.toString()));
    const missing =
      code === 127 ? /([^\s:/]+): (?:command )?not found/.exec(stderr)?.[1] : undefined;
    if (code instanceof Error || missing)
      throw new CannotCheck(`\`${missing ?? cwd}\` was not found`);
    if (code !== step.expect.exit) {
      const failure = unmet(
        code === null
          ? `the command did not end within ${timeout / 1000} s`
          : `the exit code is ${code}`,
        `exit ${step.expect.exit}`,
        code === null ? "still running" : `exit ${code}`,
      );
      failure.fault.detail?.push(
        `stdout: ${shown(stdout)}`,
        "stderr:",
        ...(stderr.trim() || "(empty)").split("\n").slice(0, 15),
      );
      throw failure;
    }
    expectText(step.expect.stdout, stdout, "stdout");
    expectText(step.expect.stderr, stderr, "stderr");
    expectJson(step.expect.json, stdout, "stdout");
  } finally {
    removeScratch(folder);
  }
}
