import * as v from "valibot";
import { Failure } from "../../model/failure.ts";
import { runProgram } from "../processes/run-program.ts";
import { readBytesIfPresent } from "../storage/files.ts";
import { blobsAt, readBlobs, resolveCommit } from "./queries.ts";
import type { Repo } from "./repo.ts";

const PER_PAGE = 100;
const PullRequest = v.object({
  number: v.number(),
  url: v.string(),
  headRefOid: v.string(),
  baseRefName: v.string(),
});

/** All of notyet's use of a network goes through the user's own `gh`, which holds the login. */
function gh<S extends v.GenericSchema>(
  repo: Repo,
  args: string[],
  schema: S,
  input?: string,
): v.InferOutput<S> {
  const { status, stdout, stderr } = runProgram("gh", args, repo.root, input);
  if (status !== 0)
    throw new Failure(
      "github",
      `gh ${args.slice(0, 2).join(" ")} failed: ${stderr.trim() || stdout}`,
    );
  const answer = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), stdout);
  if (!answer.success)
    throw new Failure(
      "github",
      `gh ${args.slice(0, 2).join(" ")} gave an answer that notyet cannot read`,
    );
  return answer.output;
}

const Event = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ pull_request: v.object({ number: v.number() }) }),
);

/** Under `pull_request_target` only the event's file names the request. */
function numberInWorkflow(): string[] {
  const { GITHUB_REF = "", GITHUB_EVENT_PATH } = process.env;
  const inRef = /^refs\/pull\/(\d+)\//.exec(GITHUB_REF);
  if (inRef || !GITHUB_EVENT_PATH) return inRef?.slice(1) ?? [];
  const event = v.safeParse(Event, readBytesIfPresent(GITHUB_EVENT_PATH)?.toString());
  return event.success ? [String(event.output.pull_request.number)] : [];
}

/** These files as a commit has them; none where the clone lacks it. */
function filesAt(repo: Repo, commit: string, paths: string[]): Map<string, Buffer | undefined> {
  if (paths.length === 0 || !resolveCommit(repo, commit)) return new Map();
  const blobs = blobsAt(repo, commit, paths);
  const contents = readBlobs(repo, [...blobs.values()]);
  return new Map([...blobs].map(([path, blob]) => [path, contents.get(blob)]));
}

/** The pull request of the present branch, or of the workflow run. */
export function pullRequestOf(repo: Repo) {
  const { number, url, headRefOid, baseRefName } = gh(
    repo,
    ["pr", "view", ...numberInWorkflow(), "--json", Object.keys(PullRequest.entries).join(",")],
    PullRequest,
  );
  // The address names the base repository, which for a fork is not the one that was cloned.
  const { hostname, pathname } = new URL(url);
  const path = `repos/${pathname.split("/").slice(1, 3).join("/")}/pulls/${number}`;
  const api = (route: string): string[] => ["api", route, "--hostname", hostname];
  const all = <S extends v.GenericSchema>(route: string, item: S, page = 1): v.InferOutput<S>[] => {
    const items = gh(
      repo,
      api(`${path}/${route}?per_page=${PER_PAGE}&page=${page}`),
      v.array(item),
    );
    return items.length < PER_PAGE ? items : [...items, ...all(route, item, page + 1)];
  };
  return {
    url,
    head: headRefOid,
    base: baseRefName,
    reviewsPath: `${path}/reviews`,
    files: () => all("files", v.object({ filename: v.string(), patch: v.optional(v.string()) })),
    pushedFiles: (paths: string[]) => filesAt(repo, headRefOid, paths),
    comments: () => all("comments", v.object({ body: v.string() })).map(({ body }) => body),
    postReview: (review: object) =>
      gh(
        repo,
        [...api(`${path}/reviews`), "--method", "POST", "--input", "-"],
        v.object({}),
        JSON.stringify(review),
      ),
  };
}

export type PullRequest = ReturnType<typeof pullRequestOf>;
