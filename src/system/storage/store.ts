import { existsSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { causeOf, Failure } from "../../model/failure.ts";
import { digest } from "../digest.ts";
import { namesIn, readBytesIfPresent, writeAtomically } from "./files.ts";
import { seal, unseal } from "./seal.ts";

const FORMAT_VERSION = 1;
const OWNER_ONLY = 0o600;
const Envelope = v.object({
  version: v.number(),
  data: v.unknown(),
  sealed: v.optional(v.string()),
});

export const DAMAGED = Symbol("damaged");

function ifAble(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
}

/** notyet's state for one worktree. */
export class Store {
  readonly folder: string;

  constructor(gitDir: string) {
    this.folder = join(gitDir, "notyet");
  }

  has(name: string): boolean {
    return existsSync(join(this.folder, name));
  }

  read<S extends v.GenericSchema>(
    name: string,
    schema: S,
  ): v.InferOutput<S> | typeof DAMAGED | undefined {
    let envelope: v.InferOutput<typeof Envelope>;
    try {
      const bytes = readBytesIfPresent(join(this.folder, name));
      if (!bytes) return undefined;
      envelope = v.parse(Envelope, JSON.parse(bytes.toString()));
      if (envelope.sealed && envelope.version <= FORMAT_VERSION)
        envelope.data = JSON.parse(unseal(this.folder, envelope.sealed).toString());
    } catch {
      return DAMAGED;
    }
    if (envelope.version > FORMAT_VERSION) {
      throw new Failure("newer-state", `${join(this.folder, name)} was written by a newer notyet`);
    }
    const data = v.safeParse(schema, envelope.data);
    return data.success ? data.output : DAMAGED;
  }

  /**
   * For records whose loss can only make the gate stricter or quieter, never let a fault through.
   */
  readIfSound<S extends v.GenericSchema>(name: string, schema: S): v.InferOutput<S> | undefined {
    const data = this.read(name, schema);
    return data === DAMAGED ? undefined : data;
  }

  write(name: string, data: unknown, holdsSecret = false): void {
    const body = holdsSecret
      ? { data: null, sealed: seal(this.folder, JSON.stringify(data)) }
      : { data };
    writeAtomically(
      join(this.folder, name),
      JSON.stringify({ version: FORMAT_VERSION, ...body }),
      OWNER_ONLY,
    );
  }

  /** An empty file, for which even a full disk has room. */
  markIfAble(name: string): void {
    ifAble(() => writeAtomically(join(this.folder, name), "", OWNER_ONLY));
  }

  /** For caches and statistics, which a full disk or a read-only folder may cost without harm. */
  writeIfAble(name: string, data: unknown, holdsSecret = false): void {
    ifAble(() => this.write(name, data, holdsSecret));
  }

  remove(name: string): void {
    try {
      if (this.has(name)) rmSync(join(this.folder, name), { force: true, recursive: true });
    } catch (error) {
      throw new Failure("write", `cannot write ${join(this.folder, name)}: ${causeOf(error)}`);
    }
  }

  /** The records in a folder, most recently written first. */
  list(folder: string): { name: string; writtenAt: number }[] {
    return namesIn(join(this.folder, folder))
      .map((file) => `${folder}/${file}`)
      .map((name) => ({
        name,
        writtenAt: statSync(join(this.folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0,
      }))
      .sort((a, b) => b.writtenAt - a.writtenAt);
  }

  saveCopy(id: string, bytes: Uint8Array, holdsSecret = false): void {
    const path = join(this.folder, "copies", id);
    // A fresh time keeps a concurrent prune from taking a copy that its new baseline does not name
    // yet.
    if (this.readCopy(id)) utimesSync(path, new Date(), new Date());
    else writeAtomically(path, holdsSecret ? seal(this.folder, bytes) : bytes, OWNER_ONLY);
  }

  readCopy(id: string): Buffer | undefined {
    const bytes = readBytesIfPresent(join(this.folder, "copies", id));
    if (!bytes || digest(bytes) === id) return bytes;
    try {
      const unsealed = unseal(this.folder, bytes.toString());
      return digest(unsealed) === id ? unsealed : undefined;
    } catch {
      return undefined;
    }
  }
}
