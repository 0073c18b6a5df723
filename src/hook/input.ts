import { Failure } from "../model/failure.ts";

export function parseInput(input: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(input);
  } catch {
    // The parser's message would quote the input, which may hold a secret.
    const fault = input.trim() ? "not valid JSON" : "empty";
    throw new Failure("hook-input", `standard input is ${fault}`);
  }
  if (typeof value !== "object" || value === null || Array.isArray(value))
    throw new Failure("hook-input", "standard input is not a JSON object");
  return value as Record<string, unknown>;
}
