import { type Term, wordOf } from "../../../languages/contract/outline.ts";
import type { Code } from "./code/code.ts";

const ONLY_WRITES = /^(?:View|MethodView|APIView|(?:Create|Update|Destroy)APIView)$/;

/** `login_required(Page.as_view())` gives `Page` and the call round it. */
export function unwrapped(view: Term): { view: Term; decorators: Term[] } {
  if (view.is !== "call") return { view, decorators: [] };
  if (view.callee.is === "member" && view.callee.name === "as_view")
    return { view: view.callee.of, decorators: [] };
  const inner = view.args[0] ? unwrapped(view.args[0]) : { view, decorators: [] };
  return { view: inner.view, decorators: [view.callee, ...inner.decorators] };
}

function refusesGet(code: Code, decorator: Term): boolean {
  if (decorator.is !== "call") return wordOf(decorator) === "require_POST";
  if (code.calleeOf(decorator) === "method_decorator")
    return decorator.args.some((one) => refusesGet(code, one));
  // Any decorator that lists methods, so that a project's own counts too.
  const methods = decorator.args.flatMap((arg) => code.textsOf(arg));
  return methods.some((one) => /^(?:POST|PUT|PATCH|DELETE)$/.test(one)) && !methods.includes("GET");
}

/** False only where the code plainly says so. */
export function answersGet(code: Code, written: Term): boolean {
  const { view, decorators } = unwrapped(written);
  const found = code.resolve(view);
  const all = [...decorators, ...("decorators" in found ? found.decorators : [])];
  if (all.some((decorator) => refusesGet(code, decorator))) return false;
  if (found.is !== "class") return true;
  const allowed = code.fieldOf(found, "http_method_names") ?? code.fieldOf(found, "methods");
  if (allowed) return code.textsOf(allowed).some((method) => /^get$/i.test(method));
  const bases = found.bases.map(wordOf).filter((name) => !name.endsWith("Mixin"));
  const handles = ["get", "dispatch", "dispatch_request"].some((name) => code.fieldOf(found, name));
  return handles || bases.length === 0 || !bases.every((name) => ONLY_WRITES.test(name));
}
