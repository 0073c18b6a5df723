import { text } from "node:stream/consumers";

function countWords(input) {
  return input.split(/\s+/).filter(Boolean).length;
}

if (process.argv[2] === "count") console.log(countWords(await text(process.stdin)));
else {
  console.error("usage: cli.mjs count");
  process.exitCode = 2;
}
