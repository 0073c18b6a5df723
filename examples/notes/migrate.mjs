import { readdirSync, readFileSync } from "node:fs";
import { db } from "./db.mjs";

for (const name of readdirSync("migrations").sort()) {
  await db.query(readFileSync(`migrations/${name}`, "utf8"));
}
await db.end();
