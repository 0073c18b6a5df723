import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import { AnyMap, originalPositionFor, type TraceMap } from "@jridgewell/trace-mapping";
import type { Tree } from "../../../graph/tree.ts";
import { textOf } from "../../../model/change.ts";
import { cached, groupBy, once } from "../../../model/maps.ts";
import type { Place } from "../fault.ts";
import { isLoopback } from "./addresses.ts";
import { type Frame, framesIn } from "./stack-frames.ts";

const MAP_COMMENT = /\/\/[#@] sourceMappingURL=(\S+)(?![\s\S]*sourceMappingURL=)/;
const INSTALLED = /node_modules\/(?!\.cache\/)|(?:site|dist)-packages\/|\/lib\/python\d|^node:/;
const MOST_FRAMES = 40;

async function load(url: string): Promise<string> {
  if (url.startsWith("file:")) return readFileSync(fileURLToPath(url), "utf8");
  if (!isLoopback(url) && !url.startsWith("data:")) return "";
  return (await fetch(url, { redirect: "error", signal: AbortSignal.timeout(10_000) })).text();
}

/** Leads from the scripts that an app runs back to the files of the repository. */
export class Sources {
  private readonly tree: Tree;
  private readonly cwd: string;
  private readonly maps = new Map<string, Promise<TraceMap | undefined>>();
  private readonly byName = once(() => groupBy(this.tree.paths(), (path) => posix.basename(path)));

  constructor(tree: Tree, cwd: string) {
    this.tree = tree;
    this.cwd = cwd;
  }

  mapOf(url: string, script?: string): Promise<TraceMap | undefined> {
    const find = async (): Promise<TraceMap | undefined> => {
      const text = script ?? (await load(url));
      const named = MAP_COMMENT.exec(
        text.slice(Math.max(0, text.lastIndexOf("sourceMappingURL=") - 4)),
      )?.[1];
      const address = named && (named.startsWith("data:") ? named : new URL(named, url).href);
      return address
        ? new AnyMap(await load(address), address.startsWith("data:") ? url : address)
        : undefined;
    };
    return cached(this.maps, `${url} ${script?.length}`, () => find().catch(() => undefined));
  }

  textOf(file: string): string {
    return textOf(this.tree.read(file)) ?? "";
  }

  filesNamed(name: string): string[] {
    return this.byName().get(name) ?? [];
  }

  /**
   * Bundlers put all kinds of prefixes before a source's path, so its longest end that is a file of
   * the app is taken.
   */
  fileOf(source: string): string | undefined {
    const path = decodeURI(
      source.replace(/%(?![\da-f]{2})/gi, "%25").replace(/[?#].*/, ""),
    ).replace(/\/$/, "/index.html");
    if (path.includes("node_modules")) return undefined;
    const segments = path.split("/");
    const ends = segments.map((_, at) => segments.slice(at).join("/"));
    return ends
      .flatMap((end) => [posix.join(this.cwd, end), end, posix.join(this.cwd, "public", end)])
      .find((file) => this.tree.has(file));
  }

  private async placeOfFrame({ address, line, column }: Frame): Promise<Place | undefined> {
    const url = address.startsWith("/") ? `file://${address}` : address;
    const map = column === undefined ? undefined : await this.mapOf(url);
    const original = map
      ? originalPositionFor(map, { line, column: Math.max(0, (column ?? 1) - 1) })
      : { source: url, line };
    const file = original.source && this.fileOf(original.source);
    return file && original.line ? { file, line: original.line } : undefined;
  }

  /** The first frame of a stack that lies in the project's own code. */
  async placeOf(stack: string): Promise<Place | undefined> {
    const frames = framesIn(stack).filter(({ address }) => !INSTALLED.test(address));
    for (const frame of frames.slice(0, MOST_FRAMES)) {
      const place = await this.placeOfFrame(frame);
      if (place) return place;
    }
    return undefined;
  }
}
