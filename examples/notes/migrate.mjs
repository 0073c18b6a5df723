import { readdirSync, readFileSync } from "node:fs";
import { db } from "./db.mjs";

for (const name of readdirSync("migrations").sort()) {
  // verify-ignore(sql-injection): a migration is the project's own SQL
  await db.query(readFileSync(`migrations/${name}`, "utf8"));
}
await db.end();
