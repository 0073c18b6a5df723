import { HOOK_ARGUMENT, PROJECT_FOLDER } from "./names.ts";

export { inspect } from "./inspection.ts";
export { register, unregister } from "./registration.ts";

export const inProject = (path: string): string => `${PROJECT_FOLDER}/${path}`;

export function sampleCall(
  kind: "prompt" | "stop",
  cwd: string,
): { args: string[]; input: string } {
  const payload = {
    hook_event_name: kind === "prompt" ? "UserPromptSubmit" : "Stop",
    session_id: "doctor",
    cwd,
    stop_hook_active: false,
  };
  return { args: [HOOK_ARGUMENT], input: JSON.stringify(payload) };
}

export const isBlock = ({ status }: { status: number | null }): boolean => status === 2;
