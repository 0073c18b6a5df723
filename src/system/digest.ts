import { sha256 } from "./runtime.ts";

export function digest(data: string | Uint8Array): string {
  return sha256(data).slice(0, 32);
}
