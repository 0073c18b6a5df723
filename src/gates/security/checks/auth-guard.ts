import { NO_PROJECT, type Program } from "../../../flow/index.ts";
import type { Endpoint } from "../../../languages/contract/idioms.ts";
import { idiomsOf } from "../../../languages/idioms.ts";
import type { Node } from "../../../syntax/node.ts";
import { Cover } from "../guards/cover.ts";
import { Links } from "../guards/links.ts";
import { guardNamedIn, isPublic } from "../guards/named.ts";
import type { Detector, Hit } from "../rule.ts";

export function reachesGuard(program: Program, code: Node[], guards: string[]): boolean {
  return code.some((node) => guardNamedIn({ program, node }, guards));
}

/** The code of this file that runs for an endpoint. */
export function codeBefore(program: Program, endpoint: Endpoint): Node[] {
  return [...new Cover(new Links(NO_PROJECT), program, endpoint).code()].map(({ node }) => node);
}

function isGuarded(cover: Cover, guards: string[]): boolean {
  for (const place of cover.code()) if (guardNamedIn(place, guards)) return true;
  return false;
}

export const unguardedEndpoints: Detector = {
  rule: "missing-auth-guard",
  crossesFiles: true,
  find(program, { auth }, { project, ask }) {
    const links = new Links(project);
    const open = idiomsOf(program)
      .security.endpointsOf(program)
      .map((endpoint) => new Cover(links, program, endpoint))
      .filter((cover) => !isPublic(cover, auth.public) && !isGuarded(cover, auth.guards));
    // The order of a file's statements decides what a middleware covers, so all of it counts.
    for (const other of links.read) {
      ask.visited.addCode(other, other.root);
      ask.visited.addName(other, "config");
    }
    return open.map(
      ({ endpoint: { node, label } }): Hit => ({
        node,
        message:
          `${label.replaceAll("\0", "…")} is covered by none of the guards ` +
          `${auth.guards.join(", ")}`,
        code: label,
      }),
    );
  },
};
