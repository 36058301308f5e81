// One trivial call: cold from the command line, and warm through the Rust library.
// Needs `cargo build --release --bins --example warm`.

import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";

import { Bench, againstFirst, below, binary, median, printTable, python, routine, scripts, seeded } from "../measure.js";

const HERE = import.meta.dirname;
const random = seeded(6);
const INPUT = { a: below(random, 1000), b: below(random, 1000) };
const ROUNDS = 5;

const bench = new Bench();
bench.env.CLEARINGS_BINARY = binary;
bench.clearings("save", join(HERE, "add"));

const peers = scripts(join(HERE, "script"), JSON.stringify(INPUT));
const cold = bench.race({ Clearings: routine("add", INPUT), ...peers }, { rounds: 101, budgetMs: 15_000 });
printTable(["Cold, whole process", ...Object.keys(cold)], [["Trivial call", ...againstFirst(cold)]]);

const environment = join(bench.home, "python");
execFileSync(python, ["-m", "venv", environment]);
execFileSync(join(environment, "bin/pip"), ["install", "--quiet", "pydantic-monty==1.7.0"]);
const contenders = Object.entries({
  Clearings: [join(dirname(binary), "examples/warm")],
  "pydantic-monty": [join(environment, "bin/python"), join(HERE, "monty.py")],
});

let idleKb = 0;
/**
 * Each contender's median over rounds in alternating order.
 * @param {number} gapMs The pause before each call.
 * @returns {string[]}
 */
function warm(gapMs) {
  /** @type {Record<string, number[]>} */
  const times = Object.fromEntries(contenders.map(([name]) => [name, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, argv] of round % 2 ? contenders.toReversed() : contenders) {
      const measured = JSON.parse(bench.run({ argv: [...argv, "200", String(gapMs)] }).stdout);
      times[name].push(...measured.times);
      idleKb = measured.idleKb ?? idleKb;
    }
  }
  return againstFirst(Object.fromEntries(Object.entries(times).map(([name, all]) => [name, median(all)])));
}

printTable(
  ["Warm, a fresh process a call", ...contenders.map(([name]) => name)],
  [
    ["5 ms apart", ...warm(5)],
    ["Back to back", ...warm(0)],
  ],
);
console.log(`An idle host, with its fork server and waiting workers, holds ${(idleKb / 1024).toFixed(1)} MB.`);
