import { closeSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { stripVTControlCharacters } from "node:util";

const MB = 2 ** 20;
/**
 * Past this much output only the end is kept, so that no command can fill the disk or hold notyet
 * up.
 */
const HEAD_BYTES = 32 * MB;
const TAIL_BYTES = 2 * MB;
const LONGEST_LINE = 64 * 1024;

const LONGEST_WORD = 4096;

/** Where a line that is too long can be broken without cutting a key in two. */
function endOfLastWord(text: string): number {
  const from = text.length - LONGEST_WORD;
  const at = text.slice(from).search(/[\s,;{}<>][^\s,;{}<>]*$/);
  return at < 0 ? text.length : from + at;
}

/**
 * A program's output, written to a file and handed on by the line, with no colours and no secrets.
 */
export class Log {
  readonly path: string;
  private readonly onLine: (line: string) => void;
  private readonly mask: (text: string) => string;
  private readonly decoder = new TextDecoder();
  private readonly tail = Buffer.allocUnsafe(TAIL_BYTES);
  private file: number | undefined;
  private pending = "";
  private bytes = 0;
  private overflow = 0;

  constructor(path: string, mask: (text: string) => string, onLine: (line: string) => void) {
    this.path = path;
    this.onLine = onLine;
    this.mask = mask;
    this.tryToWrite(() => {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      this.file = openSync(path, "w", 0o600);
    });
  }

  write(chunk: Buffer): void {
    if (this.bytes < HEAD_BYTES) {
      this.bytes += chunk.length;
      this.take(this.decoder.decode(chunk, { stream: true }));
      return;
    }
    for (let done = 0; done < chunk.length; ) {
      const copied = chunk.copy(this.tail, this.overflow % TAIL_BYTES, done);
      done += copied;
      this.overflow += copied;
    }
  }

  close(): void {
    const cut = this.overflow % TAIL_BYTES;
    const hasWrapped = this.overflow >= TAIL_BYTES;
    const end = Buffer.concat([
      this.tail.subarray(cut, hasWrapped ? TAIL_BYTES : cut),
      this.tail.subarray(0, cut),
    ]).toString();
    this.take(
      hasWrapped
        ? `\n[${Math.ceil((this.overflow - TAIL_BYTES) / MB)} MB left out]\n` +
            `${end.slice(end.indexOf("\n") + 1)}`
        : end,
    );
    if (this.pending) this.emit(this.pending);
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
    this.pending = "";
    this.overflow = 0;
  }

  private take(text: string): void {
    const all = this.pending + text;
    // A private key is recognised only whole.
    const openKey = all.lastIndexOf("-----BEGIN");
    const cut = all.lastIndexOf(
      "\n",
      openKey >= 0 && !all.includes("-----END", openKey) ? openKey : undefined,
    );
    const isTooLong = all.length - cut > LONGEST_LINE;
    const end = isTooLong ? endOfLastWord(all) : cut;
    this.pending = all.slice(isTooLong ? end : end + 1);
    if (end >= 0) this.emit(all.slice(0, end));
  }

  private emit(text: string): void {
    const clean = this.mask(stripVTControlCharacters(text).replace(/\r\n?/g, "\n"));
    this.tryToWrite(() => this.file !== undefined && writeSync(this.file, `${clean}\n`));
    for (const line of clean.split("\n")) this.onLine(line);
  }

  private tryToWrite(write: () => unknown): void {
    try {
      write();
    } catch {
      // A full disk costs the log, not the verdict.
    }
  }
}
