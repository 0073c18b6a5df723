import * as v from "valibot";
import { Failure } from "../model/failure.ts";
import type { Output } from "./contract.ts";

export const Name = v.pipe(v.string(), v.nonEmpty());
export const Text = v.optional(v.string());

/** The error names the field, and never its value, which may hold a secret. */
export function parsed<S extends v.GenericSchema>(
  schema: S,
  event: unknown,
  input: unknown,
): v.InferOutput<S> {
  const result = v.safeParse(schema, input);
  if (result.success) return result.output;
  throw new Failure(
    "hook-input",
    `the ${event} event has no valid \`${v.getDotPath(result.issues[0])}\``,
  );
}

/** One line of JSON for each answer that says anything. */
export function answering(...answers: object[]): Output {
  const lines = answers.map((answer) => JSON.stringify(answer)).filter((json) => json !== "{}");
  return { stdout: lines.map((json) => `${json}\n`).join(""), stderr: "", exitCode: 0 };
}

/** A stop of the main agent, from a client that tells nothing else about it. */
export const PLAIN_STOP = {
  kind: "stop",
  isPlanning: false,
  lastMessage: "",
  hasRunningSubagent: false,
  isHousekeeping: false,
} as const;
