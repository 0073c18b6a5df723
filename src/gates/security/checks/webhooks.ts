import type { Origin, Program, Project } from "../../../flow/index.ts";
import { idiomsOf } from "../../../languages/idioms.ts";
import { regex, regexWith } from "../../../model/regex.ts";
import { anyKind, contains, type Node } from "../../../syntax/node.ts";
import type { Detector, Hit, Surroundings } from "../rule.ts";
import { codeBefore } from "./auth-guard.ts";
import { filesNaming } from "./databases.ts";

const STRIPE_EVENT = regex`
  ^(?:checkout\.session|payment_intent|invoice|customer(?:\.subscription)?|charge(?:\.dispute)?
  |setup_intent|subscription_schedule|payout)\.[a-z_]+$
`;
const CLERK_EVENT = /^(?:user|session|organization\w*)\.(?:created|updated|deleted|ended)$/;
const PROVIDER = /stripe|github|clerk|svix/i;
/** Makes the event out of the request, or fetches it anew from its sender. */
const MAKES_EVENT = /construct_?event|verify_?webhook|\.verify\b|events\.retrieve|Event\.retrieve/i;
const CHECKS = regexWith("i")`
  construct_?event|verif|valid\w*(?:sig|hook|request)|check_?sig|timingSafeEqual|compare_digest
  |hmac|events?\.retrieve|createNodeMiddleware|signature\w*\(
`;
const READS_BODY = /\.(?:body|json|get_json|data|payload)\b|readBody|@Body\(/;

/** The text of some code, and of the functions and variables of its file that it names. */
function textReachedFrom(program: Program, code: Node[]): string {
  const reached = new Set(code);
  for (const node of reached)
    for (const name of node.findAll(anyKind(program.dialect.kinds.name)))
      for (const { from } of program.bindingOf(name)?.writes ?? [])
        if (from.is === "value" && !contains(node, from.node)) reached.add(from.node);
  // Reading the signature's header, or naming it in a message, checks nothing.
  return [...reached]
    .map((node) => program.codeOf(node).replace(/"[^"\n]*"|'[^'\n]*'/g, ""))
    .join();
}

/** Whether a handler, or anything that runs before it, checks a signature. */
function isChecked(program: Program, fn: Node, project: Project): boolean {
  const endpoints = idiomsOf(program)
    .security.endpointsOf(program)
    .filter(({ code }) =>
      code.some((node) => contains(program.resolve(node), fn) || contains(node, fn)),
    );
  const code = [fn, ...endpoints.flatMap((endpoint) => codeBefore(program, endpoint))];
  const decorators = (fn.parent?.children ?? []).filter(({ kind }) => kind === "decorator");
  if (CHECKS.test(textReachedFrom(program, [...code, ...decorators]))) return true;
  // A router in another file names the handler, or its path, beside the middleware.
  const name = program.dialect.functionName(fn)?.text ?? "";
  const users = /hook/i.test(name) ? filesNaming(project, program, name) : [];
  return users.some(({ text }) =>
    text.split("\n").some((line) => line.includes(name) && CHECKS.test(line.replace(name, ""))),
  );
}

/** The value with which an event's name is compared, in a test or as a case of a switch. */
function comparedWith(program: Program, literal: Node): Node | undefined {
  const { user } = program.userOf(literal);
  const test = user && program.expr(user);
  if (test?.is === "operation" && /^[=!]=$/.test(test.operator))
    return test.operands.find((operand) => !contains(operand, literal));
  const choice = literal.closest(new Set(["switch_statement", "match_statement"]));
  const isCase = /^(?:switch_case|case_pattern)$/.test(user?.kind ?? "");
  return isCase ? (choice?.field("value") ?? choice?.field("subject")) : undefined;
}

/** Where a failed or skipped check leaves the request's own body in the checked event's place. */
function isFallback(program: Program, subject: Node): boolean {
  const [root] = subject.findAll(anyKind(program.dialect.kinds.name));
  const values = (root ? program.definitions(root) : []).flatMap(({ from }) =>
    from.is === "value" ? [from.node.text] : [],
  );
  return values.length > 1 && values.some((text) => MAKES_EVENT.test(text));
}

const hitAt = (node: Node, provider: string, code: string): Hit => ({
  node,
  message: `the handler acts on an event from ${provider} that no signature check has passed`,
  code,
});

function providerOfEvent(program: Program, name: string): string | undefined {
  const signs = `${program.path} ${program.text}`;
  if (STRIPE_EVENT.test(name) && /stripe|hook/i.test(signs)) return "Stripe";
  return CLERK_EVENT.test(name) && /clerk|svix/i.test(signs) ? "Clerk" : undefined;
}

/** By the function that takes the request, the first test of an unchecked event's name. */
function byEventName(program: Program, { ask, project }: Surroundings): Map<Node, Hit> {
  const hits = new Map<Node, Hit>();
  const names = program.root.findAll({
    ...anyKind(program.dialect.kinds.string),
    regex: "^.[a-zA-Z_]+\\.[a-z_.]+.$",
  });
  for (const literal of names) {
    const provider = providerOfEvent(program, String(program.literal(literal)));
    const subject = provider && comparedWith(program, literal);
    if (!provider || !subject) continue;
    const isOpen = ({ entry }: Origin): boolean =>
      !hits.has(entry.node) &&
      (isFallback(program, subject) || !isChecked(entry.program, entry.node, project));
    const { origins } = ask.of(subject, "data", { mildest: "untrusted" });
    const origin = origins.find(isOpen);
    if (origin) hits.set(origin.entry.node, hitAt(subject, provider, provider));
  }
  return hits;
}

/** The handlers that their address, or a header that they read, shows to be a provider's webhook. */
function byAddress(program: Program, { project }: Surroundings): Map<Node, Hit> {
  const hits = new Map<Node, Hit>();
  for (const { node, label, path, code } of idiomsOf(program).security.endpointsOf(program)) {
    const fn =
      code
        .map((one) => program.functionAt(one) ?? one)
        .findLast(({ kind }) => program.dialect.kinds.function.has(kind)) ?? code.at(-1);
    if (!fn || /\b(?:GET|DELETE|PUT|PATCH)\b/.test(label)) continue;
    const [text, address] = [program.codeOf(fn), `${path ?? program.path} ${label}`];
    const byHeader = /x.(github).event|(svix).id|(stripe).signature/i
      .exec(text)
      ?.slice(1)
      .find(Boolean);
    // A longer address, such as /github/webhooks/register, manages the hooks and receives none.
    const isReceiver =
      /(?:hooks?\W+(?:stripe|github|clerk|svix)|(?:stripe|github|clerk|svix)[\W_]+(?:web)?hook)(?:\/route\.\w+|\.\w+|\/)?(?: |$)/i.test(
        address,
      );
    const provider = byHeader ?? (isReceiver ? PROVIDER.exec(address)?.[0] : undefined);
    if (provider && READS_BODY.test(text) && !isChecked(program, fn, project))
      hits.set(fn, hitAt(node, provider.toLowerCase(), label));
  }
  return hits;
}

export const unverifiedWebhooks: Detector = {
  rule: "webhook-unverified",
  find(program, _, surroundings) {
    const named = byEventName(program, surroundings);
    const isTold = (fn: Node): boolean => [...named.keys()].some((one) => contains(fn, one));
    const addressed = [...byAddress(program, surroundings)].filter(([fn]) => !isTold(fn));
    return [...named.values(), ...addressed.map(([, hit]) => hit)];
  },
};
