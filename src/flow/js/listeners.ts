import { regex } from "../../model/regex.ts";
import type { Node } from "../../syntax/node.ts";
import type { Call, Parameter } from "../ir/dialect.ts";
import type { Program } from "../ir/program.ts";
import { usesOfFunction } from "../ir/uses.ts";

const SOCKET_IMPORT = /["'](?:ws|socket\.io|express-ws|@fastify\/websocket)["']/;
/** Events whose arguments the library makes, not the peer. */
const OWN_EVENT = /^(?:connect(?:ion)?|open|close|end|error|disconnect(?:ing)?|upgrade|timeout)$/;
/** yauzl, JSZip and node-stream-zip refuse or mend a name that leaves the folder. */
const ARCHIVE_IMPORT = regex`["'](?:unzipper|unzip|unzip-stream|tar-stream|tar)["']`;

interface Subscription {
  emitter: Node;
  event: string;
}

function callsTaking(program: Program, fn: Node): Call[] {
  return usesOfFunction(program, fn).flatMap((use) => (use.as === "argument" ? [use.call] : []));
}

function subscriptionsOf(program: Program, fn: Node): Subscription[] {
  return callsTaking(program, fn).flatMap((call) => {
    const method = program.method(call);
    const event = program.literal(call.args[0]?.value);
    return method && /^(?:on|once|ws)$/.test(method.name) && typeof event === "string"
      ? [{ emitter: method.receiver, event: method.name === "ws" ? "connection" : event }]
      : [];
  });
}

function isPeer(program: Program, { fn, node, index }: Parameter): boolean {
  if (/^:\s*(?:Web)?Socket\b/.test(node.field("type")?.text ?? ""))
    return program.mentions(SOCKET_IMPORT);
  return index === 0 && subscriptionsOf(program, fn).some(({ event }) => event === "connection");
}

function isFromPeer(program: Program, { emitter, event }: Subscription): boolean {
  const from = program.definitions(emitter)[0]?.from;
  return !OWN_EVENT.test(event) && from?.is === "parameter" && isPeer(program, from);
}

/** The role of a parameter that an emitter fills: a server's socket, or a reader of archives. */
export function roleInListener(program: Program, parameter: Parameter): string | undefined {
  if (!program.mentions(/\.(?:on|once|ws)\(|\bSocket\b/)) return undefined;
  if (isPeer(program, parameter)) return "$peer";
  const subscriptions = subscriptionsOf(program, parameter.fn);
  if (subscriptions.some((one) => isFromPeer(program, one))) return "$packet";
  const readsEntries = subscriptions.some(({ event }) => event === "entry");
  return readsEntries && parameter.index === 0 && program.mentions(ARCHIVE_IMPORT)
    ? "$entry"
    : undefined;
}
