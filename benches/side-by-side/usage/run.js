// `clearings usage` against ccusage on the same transcripts, with their totals checked to agree.
//
//   node benches/side-by-side/usage/run.js [MEGABYTES]

import { join } from "node:path";

import { againstFirst, Bench, binary, peer, printTable } from "../measure.js";
import { peakMemory } from "../memory.js";
import { writeHistory } from "./data.js";

const megabytes = Number(process.argv[2] ?? 1000);
const bench = new Bench();
writeHistory(bench.home, bench.project, megabytes * 1e6);

/** @type {(stdout: string) => unknown} */
function ownTotals(stdout) {
  const { claude, codex } = JSON.parse(stdout).clients;
  // ccusage takes Codex's cached input out of its input.
  const input = claude.input + codex.input - codex.cache_read;
  return [input, ...["cache_read", "cache_write", "output"].map((counter) => claude[counter] + codex[counter])];
}

const again = { argv: [binary, "usage", "--json"], answer: ownTotals };
const cache = join(bench.home, "clearings/transcripts.cache");
const afresh = { ...again, argv: ["sh", "-c", 'rm -f "$0"; exec "$@"', cache, ...again.argv] };
/** @type {import("../measure.js").Contender} */
const ccusage = {
  argv: [peer(`@ccusage/ccusage-linux-${process.arch}/bin/ccusage`), "monthly", "--json", "--offline", "--no-cost"],
  answer(stdout) {
    const { totals } = JSON.parse(stdout);
    return [totals.inputTokens, totals.cacheReadTokens, totals.cacheCreationTokens, totals.outputTokens];
  },
};

const rows = [];
for (const [label, own] of Object.entries({ "First run": afresh, "Second run": again })) {
  const ms = bench.race({ Clearings: own, ccusage }, { rounds: 7, budgetMs: 15_000 });
  const peaks = [await peakMemory(bench, own.argv), await peakMemory(bench, ccusage.argv)];
  rows.push([label, ...againstFirst(ms), peaks.map((peak) => `${peak.toFixed(0)} MB`).join(" and ")]);
}
printTable([`${megabytes} MB of transcripts`, "Clearings", "ccusage", "Peak memory"], rows);
