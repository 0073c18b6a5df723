import { existsSync } from "node:fs";
import { join } from "node:path";
import { runProgram } from "../../system/processes/run-program.ts";
import { isOnPath } from "../on-path.ts";
import { type Engine, POSTGRES } from "./database.ts";
import type { Recipe } from "./recipe.ts";

/**
 * PostgreSQL refuses to run as root. The line decides for itself, since the config also runs in
 * teammates' containers.
 */
const NOT_AS_ROOT = "$([ $(id -u) = 0 ] && echo unshare --map-user=1 --map-group=1)";

/** The words before the name of one of PostgreSQL's programs, which Debian keeps off the PATH. */
function postgresFolder(): string | undefined {
  if (isOnPath("initdb") && isOnPath("postgres")) return "";
  const folder = isOnPath("pg_config")
    ? runProgram("pg_config", ["--bindir"], ".").stdout.trim()
    : "";
  return folder && existsSync(join(folder, "initdb")) ? '"$(pg_config --bindir)"/' : undefined;
}

function postgres(): Recipe | undefined {
  const folder = postgresFolder();
  if (folder === undefined) return undefined;
  const prefix = `${NOT_AS_ROOT} ${folder}`;
  return {
    setup:
      `${prefix}initdb --auth=trust --username=${POSTGRES.user} --encoding=UTF8 ` +
      `--no-sync -D "$NOTYET_DIR/data"`,
    start: `${prefix}postgres -D "$NOTYET_DIR/data" -h ${POSTGRES.host} -p {port} -k '' -F`,
    ready: { port: true, log: "ready to accept connections" },
  };
}

function mongodb(): Recipe | undefined {
  const start = 'mongod --dbpath "$NOTYET_DIR" --bind_ip 127.0.0.1 --port {port} --nounixsocket';
  return isOnPath("mongod") ? { start, ready: { port: true } } : undefined;
}

/** The entry that starts an empty database server, if its programs are installed. */
export function serviceFor(engine: Engine): Recipe | undefined {
  if (engine === "postgresql") return postgres();
  return engine === "mongodb" ? mongodb() : undefined;
}
