import type { Program } from "../../../flow/index.ts";
import type { Endpoint } from "../../../languages/contract/idioms.ts";
import { appWideOf } from "./app-wide.ts";
import { aroundFile, urlOfFile } from "./file-routes.ts";
import { type Links, type Place, placesIn } from "./links.ts";
import { Mounts } from "./mounts.ts";
import { reachedFrom } from "./reach.ts";
import { wrappersOf } from "./url-tables.ts";
import { OPTS_OUT } from "./words.ts";

const MOST_IMPORTS = 2;

/** The code that runs for a request to one endpoint. Other files are read only as it is iterated. */
export class Cover {
  readonly program: Program;
  readonly endpoint: Endpoint;
  private readonly links: Links;
  private knownFront: ReturnType<Mounts["frontOf"]> | undefined;

  constructor(links: Links, program: Program, endpoint: Endpoint) {
    this.links = links;
    this.program = program;
    this.endpoint = endpoint;
  }

  private get front(): ReturnType<Mounts["frontOf"]> {
    const { program, endpoint } = this;
    const { owner: router, node: at, path } = endpoint;
    const url = path ?? urlOfFile(program.path);
    this.knownFront ??= router
      ? new Mounts(this.links).frontOf({ program, router, at, path: path ?? "" })
      : { places: [], paths: url ? [url] : [] };
    return this.knownFront;
  }

  /** The whole paths under which it is served, where the code gives them. */
  get paths(): string[] {
    return this.front.paths;
  }

  *code(isThorough = true): Generator<Place> {
    const { links, program, endpoint } = this;
    const own = placesIn(program, endpoint.code);
    const says = (pattern: RegExp): boolean =>
      endpoint.code.some((node) => pattern.test(program.codeOf(node)));
    const optsOut = says(OPTS_OUT);
    yield* reachedFrom(links, own, optsOut ? 0 : MOST_IMPORTS, isThorough);
    const around = [
      (): Place[] => this.front.places,
      (): Place[] =>
        endpoint.kind === "view" ? wrappersOf(links, { program, node: endpoint.node }) : [],
      (): Place[] =>
        endpoint.owner || endpoint.kind === "action"
          ? []
          : aroundFile(links, program, endpoint.kind === "page"),
      (): Place[] => (optsOut ? [] : appWideOf(links, program)),
    ];
    for (const find of around) yield* reachedFrom(links, find(), MOST_IMPORTS, isThorough);
  }
}
