import { spawn } from "node:child_process";
import { chmodSync, lstatSync, mkdtempSync, readlinkSync, realpathSync, rmSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { once } from "../../model/maps.ts";
import { digest } from "../digest.ts";
import { isAlive, orElse } from "../processes/inspect.ts";
import { namesIn } from "./files.ts";

/*
 * Waits on a pipe from notyet, so that it acts however notyet ends. The pause lets the processes
 * that still write there end first. A build may leave folders that cannot be written to.
 */
const REMOVER = `read _; [ -e "$1" ] || exit; sleep 1.5
find "$1" -type d ! -perm -700 -exec chmod u+rwx {} \\; ; rm -rf "$1"`;

/** The folder from which grammars are loaded lives for a moment, and does not name its owner. */
const BRIEF = /^notyet-grammar-\w{6}$/;
const HOUR_MS = 3600_000;

/** The path is put into the user's shell lines as it is, so it must need no quotes. */
function temporaryFolder(): string {
  const folder = realpathSync(tmpdir());
  const needsQuotes = process.platform !== "win32" && /[^\w./+@-]/.test(folder);
  return needsQuotes ? realpathSync("/tmp") : folder;
}

/** A process id means something only on one machine, and in one container there. */
export function ownPrefix(): string {
  const namespace = orElse(() => readlinkSync("/proc/self/ns/pid"), "");
  return `notyet-${digest(hostname() + namespace).slice(0, 6)}-`;
}

/** What cannot be removed now is left to the remover, or to the next run. */
export function removeScratch(folder: string): void {
  orElse(() => rmSync(folder, { recursive: true, force: true }), undefined);
}

/** Removes the folders of runs that died together with their remover. */
function sweep(parent: string, prefix: string): void {
  for (const name of namesIn(parent).filter((one) => one.startsWith(prefix) || BRIEF.test(one))) {
    const path = join(parent, name);
    const stat = lstatSync(path, { throwIfNoEntry: false });
    if (stat?.uid !== (process.getuid?.() ?? 0)) continue;
    const owner = Number.parseInt(name.slice(prefix.length), 10);
    const isLeft = BRIEF.test(name)
      ? Date.now() - stat.mtimeMs > HOUR_MS
      : owner > 0 && !isAlive(owner);
    if (isLeft) removeScratch(path);
  }
}

const runFolder = once((): string => {
  const [parent, prefix] = [temporaryFolder(), ownPrefix()];
  sweep(parent, prefix);
  const folder = mkdtempSync(join(parent, `${prefix}${process.pid}-`));
  // A database that refuses to run as root must get through to its own folder as another user.
  chmodSync(folder, 0o711);
  const remover = spawn("sh", ["-c", REMOVER, "sh", folder], {
    cwd: parent,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    windowsHide: true,
  });
  remover.on("error", () => {}).unref();
  (remover.stdin as { unref?(): void }).unref?.();
  process.on("exit", () => {
    removeScratch(folder);
    // Naming the remover here also keeps the collector from closing its pipe early.
    remover.stdin.destroy();
  });
  return folder;
});

/** A new empty folder, which is gone after this run however that ends. */
export const scratchFolder = (name: string): string => mkdtempSync(join(runFolder(), `${name}-`));
