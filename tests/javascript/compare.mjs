// Compares generated programs on Clearings and on Node, and prints each difference cut down.
//
//   CLEARINGS_BINARY=target/release/clearings node tests/javascript/compare.mjs FIRST_SEED COUNT

import { sandbox } from "../support/sandbox.mjs";
import { compare } from "./differences.mjs";

const MOST_DIFFERENCES = 8;

const [first = 1, count = 100_000] = process.argv.slice(2).map(Number);
const box = sandbox();
process.on("exit", box.remove);

let differing = 0;
for await (const report of compare(box, first, count)) {
  console.log(report);
  if (++differing === MOST_DIFFERENCES) break;
}
console.log(differing < MOST_DIFFERENCES ? `${count} programs, ${differing} differing` : `Stopped at ${differing} differences`);
process.exitCode = differing ? 1 : 0;
