import { readPolicy } from "../../src/config/policy.ts";
import { integrity } from "../../src/gates/integrity/gate.ts";

/** What the integrity gate says when these files of a project are rewritten. */
export async function integrityOf(files, rewritten) {
  const contentOf = (text) => (text === undefined ? { kind: "absent" } : { kind: "text", text });
  const now = { ...files, ...rewritten };
  const paths = Object.keys(rewritten);
  const change = {
    paths,
    read: (path) => contentOf(now[path]),
    listing: () => new Map(Object.keys(now).map((path) => [path, path])),
    references: [(asked) => new Map(asked.map((path) => [path, contentOf(files[path])]))],
    gateFileEdits: [],
  };
  const policy = readPolicy({ ".claude/notyet.yaml": files[".claude/notyet.yaml"] ?? "" });
  const { findings, unchecked } = await integrity.check({
    change,
    paths,
    policy,
    deadline: Infinity,
  });
  return [
    ...findings.map(({ rule, file, message }) => `${rule} ${file} ${message}`),
    ...unchecked.map(({ cause }) => cause),
  ];
}
