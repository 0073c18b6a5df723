import { posix } from "node:path";
import { GRADLE_FILES, GRADLE_SETTINGS, type Workspace } from "./workspace.ts";

const pomIn = (space: Workspace, up = ""): string =>
  (space.read(`${up}pom.xml`) ?? "").replace(/<!--[\s\S]*?-->/g, "");

function isMavenRoot(space: Workspace): boolean {
  const isListedIn = (up: string): boolean =>
    [...pomIn(space, up).matchAll(/<(?:module|subproject)>\s*([^<]+?)\s*</g)].some(
      ([, path = ""]) =>
        posix.join(space.folder, up, path).replace(/\/(?:pom\.xml)?$/, "") === space.folder,
    );
  return space.has("pom.xml") && !space.upwards.slice(1).some(isListedIn);
}

function isGradleRoot(space: Workspace): boolean {
  // React Native and Flutter keep one there, which their own tools build.
  if (posix.basename(space.folder) === "android") return false;
  if (GRADLE_SETTINGS.some((name) => space.has(name))) return true;
  const isPart = GRADLE_SETTINGS.some((name) => space.inherits(name));
  return !isPart && GRADLE_FILES.some((name) => space.has(name));
}

function wrapperOf(space: Workspace, name: string): string | undefined {
  const up = space.upwards.find((one) => space.exists(one + name));
  if (up === undefined) return undefined;
  return space.canRun(up + name) ? `${up || "./"}${name}` : `sh ${up}${name}`;
}

/** Failsafe's tests run only in `verify`, which also runs whatever is bound to `package`. */
function phaseOf(space: Workspace): string {
  const poms = space.files
    .filter((path) => posix.basename(path) === "pom.xml")
    .map((path) => pomIn(space, path.slice(0, -"pom.xml".length)))
    .join("")
    .replace(/<(profiles|pluginManagement)>[\s\S]*?<\/\1>/g, "");
  const buildsImages = /(?:jib|docker(?:file)?)-maven-plugin|build-image/.test(poms);
  return poms.includes("maven-failsafe-plugin") && !buildsImages ? "verify" : "test";
}

/** One command for a whole build, which compiles too. It goes on past a module that fails. */
export function javaCommands(space: Workspace): { test?: string } {
  const [mvnw, gradlew] = [wrapperOf(space, "mvnw"), wrapperOf(space, "gradlew")];
  const isGradle = isGradleRoot(space);
  if (isMavenRoot(space) && !(isGradle && gradlew && !mvnw))
    return { test: `${mvnw ?? "mvn"} -B -q -nsu -fae ${phaseOf(space)}` };
  // With --quiet, Gradle would not name the tests that fail.
  return isGradle ? { test: `${gradlew ?? "gradle"} --console=plain --continue test` } : {};
}
