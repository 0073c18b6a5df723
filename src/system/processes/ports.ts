import { readlinkSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { namesIn } from "../storage/files.ts";
import { allProcessIds, inProc, kinOf, orElse } from "./inspect.ts";

const LOOPBACKS = ["127.0.0.1", "::1"];

function accepts(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ host, port });
    const answer = (isOpen: boolean) => (): void => {
      socket.destroy();
      resolve(isOpen);
    };
    socket.on("connect", answer(true)).on("error", answer(false)).setTimeout(1000, answer(false));
  });
}

/** The loopback on which something listens at this port, if any. */
export async function listeningHost(port: number): Promise<string | undefined> {
  for (const host of LOOPBACKS) if (await accepts(host, port)) return host;
  return undefined;
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise<void>((resolve, reject) =>
    server.on("error", reject).listen(0, LOOPBACKS[0], resolve),
  );
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return (await listeningHost(port)) ? freePort() : port;
}

/** The ports on which these processes listen. Empty outside Linux. */
export function portsOf(processIds: number[]): number[] {
  const links = processIds.flatMap((id) =>
    orElse(() => namesIn(`/proc/${id}/fd`), []).map((name) =>
      orElse(() => readlinkSync(`/proc/${id}/fd/${name}`), ""),
    ),
  );
  const sockets = (inProc("net/tcp") + inProc("net/tcp6"))
    .split("\n")
    .map((line) => line.trim().split(/\s+/));
  const listening = sockets.filter(
    (fields) => fields[3] === "0A" && links.includes(`socket:[${fields[9]}]`),
  );
  return [
    ...new Set(listening.map((fields) => Number.parseInt(fields[1]?.split(":")[1] ?? "", 16))),
  ];
}

/**
 * True when the port is known to be held by a process that notyet did not start. A container's
 * relay holds it for the app.
 */
export function isStrangers(port: number, ownIds: number[]): boolean {
  if (portsOf(ownIds).includes(port)) return false;
  const descends = (id: number): boolean =>
    id === process.pid || (id > 1 && descends(kinOf(id).parent));
  const others = allProcessIds().filter(
    (id) =>
      !ownIds.includes(id) &&
      !descends(id) &&
      !/docker|rootless|pasta|slirp|conmon/.test(inProc(`${id}/comm`)),
  );
  return portsOf(others).includes(port);
}
