import type { Origin, Path, Program, Project } from "../../../flow/index.ts";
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
const PROVIDERS = ["Stripe", "GitHub", "Clerk", "Svix"];
/** Makes the event out of the request, or fetches it anew from its sender. */
const MAKES_EVENT = /construct_?event|verify_?webhook|\.verify\b|events\.retrieve|Event\.retrieve/i;
const CHECKS = regexWith("i")`
  construct_?event|verif|valid\w*(?:sig|hook|request)|check_?sig|timingSafeEqual|compare_digest
  |hmac|events?\.retrieve|createNodeMiddleware|signature\w*\(
`;
const SIGNS_OF_A_CHECK = /construct_?event|verify_?webhook|svix|hmac|signature|Webhooks?\b/i;
const READS_BODY =
  /\b(?:req|request|event)\.(?:body|rawBody|json|text|get_json|data|payload)\b|readBody|@Body\(/;
/** No sender but Stripe names its events so. */
const ONLY_STRIPE = /^(?:checkout\.session|payment_intent|setup_intent|customer\.subscription)\./;
const RECEIVER = regexWith("i")`
  (?:hooks?\W+(?:stripe|github|clerk|svix)|(?:stripe|github|clerk|svix)[\W_]+(?:web)?hook)
  (?:\/route\.\w+|\.\w+|\/)?(?:[ ]|$)
`;
const DEEPEST_IMPORT = 2;

/** The code behind an imported name: its definition, or all of its file where that is not plain. */
function importedCode(other: Program, [name]: Path): Node[] {
  const writes = (name && other.bindings.topLevel(name)?.writes) || [];
  const values = writes.flatMap(({ from }) => (from.is === "value" ? [from.node] : []));
  return values.length > 0 ? values : [other.root];
}

/** Whether some code, or a function or variable that it names, checks a signature. */
function reachesCheck(program: Program, code: Node[], project: Project, depth = 0): boolean {
  const reached = new Set(code);
  for (const node of reached) {
    // Reading the signature's header, or naming it in a message, checks nothing.
    if (CHECKS.test(program.codeOf(node).replace(/"[^"\n]*"|'[^'\n]*'/g, ""))) return true;
    const names = node.findAll(anyKind(program.dialect.kinds.name));
    for (const { from } of new Set(
      names.flatMap((name) => program.bindingOf(name)?.writes ?? []),
    )) {
      if (from.is === "value" && !contains(node, from.node)) reached.add(from.node);
      if (from.is !== "import" || depth >= DEEPEST_IMPORT) continue;
      const other = project.imported(program, from.module, SIGNS_OF_A_CHECK);
      if (other && reachesCheck(other, importedCode(other, from.path), project, depth + 1))
        return true;
    }
  }
  return false;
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
  if (reachesCheck(program, [...code, ...decorators], project)) return true;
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
  if (STRIPE_EVENT.test(name) && (ONLY_STRIPE.test(name) || /stripe|hook/i.test(signs)))
    return "Stripe";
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
    const isFallen = isFallback(program, subject);
    if (!isFallen && reachesCheck(program, [program.ownerOf(subject)], project)) continue;
    const isOpen = ({ entry }: Origin): boolean =>
      !hits.has(entry.node) && (isFallen || !isChecked(entry.program, entry.node, project));
    const { origins } = ask.of(subject, "data", { mildest: "untrusted" });
    const origin = origins.find(isOpen);
    if (origin) hits.set(origin.entry.node, hitAt(subject, provider, provider));
  }
  return hits;
}

function providerOfRoute(code: string, address: string): string | undefined {
  const header = /x.github.event|svix.id|stripe.signature/i.exec(code)?.[0];
  // A longer address, such as /github/webhooks/register, manages the hooks and receives none.
  const sign = (header ?? RECEIVER.exec(address)?.[0])?.toLowerCase();
  return PROVIDERS.find((name) => sign?.includes(name.toLowerCase()));
}

/**
 * The handlers that their address, or a header that they read, shows to be a provider's webhook.
 */
function byAddress(program: Program, { project }: Surroundings): Map<Node, Hit> {
  const hits = new Map<Node, Hit>();
  for (const endpoint of idiomsOf(program).security.endpointsOf(program)) {
    const { node, label, code } = endpoint;
    const fn = code.flatMap((one) => program.functionAt(one) ?? []).at(-1) ?? code.at(-1);
    if (!fn || /\b(?:GET|DELETE|PUT|PATCH)\b/.test(label)) continue;
    const text = program.codeOf(fn);
    const provider = providerOfRoute(text, `${endpoint.path ?? program.path} ${label}`);
    if (provider && READS_BODY.test(text) && !isChecked(program, fn, project))
      hits.set(fn, hitAt(node, provider, label));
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
