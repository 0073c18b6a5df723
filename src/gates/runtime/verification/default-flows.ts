import type { Flow, Step } from "../../../config/flows.ts";
import { CONFIG } from "../../../model/layout.ts";
import type { Planned } from "../plan.ts";

/** The ready path is opened as a page, or requested if it is none. */
async function firstStep(path: string, url: string, timeout: number): Promise<Step> {
  const options = { redirect: "manual", signal: AbortSignal.timeout(timeout) } as const;
  const response = await fetch(url + path, options).catch(() => undefined);
  await response?.body?.cancel();
  const status = response?.status ?? 500;
  const isHtml = /html/.test(response?.headers.get("content-type") ?? "");
  const isRedirect = status >= 300 && status < 400;
  if (isRedirect || (isHtml && (status < 400 || status >= 500))) return { open: path };
  return { request: `GET ${path}`, headers: {}, expect: status < 500 ? { status } : {}, save: {} };
}

/** For an app with no flow written: its first page, and its first login. */
export async function defaultFlows(
  { app, line, logins }: Planned,
  url: string,
  timeout: number,
): Promise<Flow[]> {
  const path = typeof app.ready === "string" ? app.ready : "/";
  const [login] = logins.keys();
  const steps = [await firstStep(path, url, timeout), ...(login ? [{ as: login }] : [])];
  return [{ name: "starts", file: CONFIG, steps, lineOf: () => line }];
}
