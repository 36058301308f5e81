// Each starter against a saved script that gives the same output, whole process against whole process.
//
//   node benches/side-by-side/starters/run.js [JOB..]
//
// A script knows only the one format that it is timed on, uses only its standard library, and validates
// and records nothing.

import { fileURLToPath } from "node:url";

import { againstFirst, Bench, geometricMean, printTable, routine, scripts, seeded } from "../measure.js";
import { COMPARISONS } from "./comparisons.js";
import { REPORTS } from "./reports.js";

const wanted = process.argv.slice(2);
/** @type {{job: string, size: string, input: string, ms: Record<string, number>}[]} */
const results = [];

for (const [job, { unit, sizes, prepare }] of Object.entries({ ...REPORTS, ...COMPARISONS })) {
  if (wanted.length > 0 && !wanted.includes(job)) continue;
  for (const [size, count] of Object.entries(sizes)) {
    const bench = new Bench();
    const { input, args } = prepare(bench, count, seeded(1));
    const script = fileURLToPath(new URL(`scripts/${job}`, import.meta.url));
    const ms = bench.race({ Clearings: routine(job, input), ...scripts(script, ...args) }, { budgetMs: 900 });
    results.push({ job, size, input: `${count.toLocaleString("en")} ${unit}`, ms });
  }
}

const [, ...peers] = Object.keys(results[0].ms);
/** @type {(label: string, some: typeof results) => string[]} */
const meanRow = (label, some) => {
  const ratios = peers.map((peer) => geometricMean(some.map(({ ms }) => ms[peer] / ms.Clearings)));
  return ["Geometric mean", label, "", ...ratios.map((ratio) => `${ratio.toFixed(2)}x`)];
};
printTable(
  ["Job", "Input", "Clearings", ...peers],
  [
    ...results.map(({ job, input, ms }) => [job, input, ...againstFirst(ms)]),
    ...["small", "large"].map((size) =>
      meanRow(
        size,
        results.filter((result) => result.size === size),
      ),
    ),
    meanRow("all", results),
  ],
);
