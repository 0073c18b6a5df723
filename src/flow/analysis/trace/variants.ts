import type { Path } from "../../ir/dialect.ts";
import type { Context } from "../contract.ts";
import type { State } from "./state.ts";

const MOST_PATHS = 24;

const isSamePath = (a: Path, b: Path): boolean =>
  a === b || (a.length === b.length && a.every((key, at) => key === b[at]));

const idOfVersion = ({ version }: Context): number =>
  typeof version === "object" ? version.id : 0;

/** Most contexts differ in it. Spelling each out as a key took a tenth of an analysis. */
const hashOf = (path: Path, context: Context): number =>
  (context.at.region.id * 31 +
    (context.frame?.id ?? 0) * 8191 +
    idOfVersion(context) * 131 +
    context.passed * 7 +
    path.length) |
  0;

const isSame = (state: State, context: Context): boolean =>
  state.at.region === context.at.region &&
  state.at.time === context.at.time &&
  state.frame?.id === context.frame?.id &&
  state.guard === context.guard &&
  state.passed === context.passed &&
  idOfVersion(state) === idOfVersion(context) &&
  state.isAlone === context.isAlone;

/** The ways in which one value is looked at. */
export class Variants {
  size = 0;
  private readonly byHash = new Map<number, State[]>();
  private readonly paths: Path[] = [];

  /** Whether a path is among the first few with which a crowded value was asked for. */
  admits(path: Path): boolean {
    if (this.paths.some((one) => isSamePath(one, path))) return true;
    return this.paths.length < MOST_PATHS && this.paths.push(path) > 0;
  }

  find(path: Path, context: Context): State | undefined {
    return this.byHash
      .get(hashOf(path, context))
      ?.find((state) => isSame(state, context) && isSamePath(state.path, path));
  }

  add(state: State): State {
    const hash = hashOf(state.path, state);
    if (!this.byHash.get(hash)?.push(state)) this.byHash.set(hash, [state]);
    this.size++;
    return state;
  }
}
