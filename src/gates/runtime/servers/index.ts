import type { Planned } from "../plan.ts";
import { Server, type Setting } from "./server.ts";
import { placeholdersOf } from "./variables.ts";

/** notyet's own requests go to loopback alone, and Bun and Deno would send them through a proxy. */
function bypassProxy(): void {
  const given = process.env.NO_PROXY ?? process.env.no_proxy;
  process.env.NO_PROXY = [given, "localhost,127.0.0.1,::1,[::1]"].filter(Boolean).join(",");
  process.env.no_proxy = process.env.NO_PROXY;
}

/**
 * Starts the apps in order, lends them to `use`, and ends them all whatever happens. The last is
 * the one that was asked for.
 */
export async function withServers<T>(
  apps: Planned[],
  setting: Setting,
  use: (servers: Server[]) => Promise<T>,
): Promise<T> {
  bypassProxy();
  const servers: Server[] = [];
  try {
    for (const planned of apps) {
      const server = new Server(planned, setting, placeholdersOf(servers));
      servers.push(server);
      await server.launch();
    }
    return await use(servers);
  } finally {
    // A database waits for its clients before it ends.
    for (const server of servers.toReversed()) await server.stop();
  }
}
