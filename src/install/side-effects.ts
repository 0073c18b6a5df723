const anyOf = (...patterns: RegExp[]): Pick<RegExp, "test"> => ({
  test: (text) => patterns.some((pattern) => pattern.test(text)),
});

const CROSS_COMPILES = anyOf(
  /\bGO(?:OS|ARCH)=\S/,
  /\b(?:gox|xgo|cibuildwheel)\b/,
  /\bcross build\b/,
  /\bcargo zigbuild\b/,
  /\bCROSS_COMPILE=/,
  /--target[= ]\S+-(?:linux|darwin|windows)\b/,
);
const CONTAINER_TOOL = /\b(?:docker|podman|nerdctl|buildah)[)}]?(?:[- ](?:compose|image))?/.source;
const FLAGS = /(?: -\S+(?: \S+)?)*/.source;
const BUILDS_IMAGES = anyOf(
  new RegExp(`${CONTAINER_TOOL}${FLAGS} (?:build|buildx|bud|push)\\b`, "i"),
  /\b(?:ko|pack|packer) build\b/i,
);
const RELEASES = anyOf(
  /\b(?:goreleaser|semantic-release|electron-builder|twine upload|git push|gh release|helm push)\b/,
  /\b(?:npm|pnpm|yarn|cargo|poetry|uv|lerna|changeset) publish\b/,
  /\b(?:wrangler|netlify|firebase|fly|flyctl|vercel|serverless|convex) deploy\b/,
);
const MIGRATES = anyOf(
  /\bprisma (?:migrate|db (?:push|seed|execute))/,
  /\bdrizzle-kit (?:migrate|push)/,
  /\balembic upgrade/,
  /\bdb upgrade/,
  /\b(?:migrate|migrations?[:_-](?:run|up)|seed)\b/,
);

export const migrates = (text: string): boolean => MIGRATES.test(text);

/** What a task does besides checking the code, for which it must not run at every stop. */
export function sideEffectOf(text: string, kind: string): string | undefined {
  if (CROSS_COMPILES.test(text)) return "builds for other platforms";
  if (BUILDS_IMAGES.test(text)) return "builds images";
  if (RELEASES.test(text)) return "makes a release";
  // A test suite that migrates has a database of its own.
  return kind === "build" && migrates(text) ? "migrates a database" : undefined;
}
