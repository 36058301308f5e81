// The commands that read or write the whole library. Nothing else does these jobs, so they are timed alone.

import { equal } from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";

import { fillLibrary, fillRuns, ROUTINES, saveMultiplier } from "../library.js";
import { Bench, Laps, printLaps } from "../measure.js";

/** @param {{routines: number, runs: boolean, rounds: number}} size */
function measure({ routines, runs, rounds }) {
  const [bench, laps] = [new Bench(), new Laps()];
  saveMultiplier(bench, "double", 2);
  fillLibrary(bench, routines);
  if (runs) fillRuns(bench);
  const { counts } = bench.clearings("show", "double");
  for (let round = 0; round < rounds; round++) {
    laps.command("`doctor`", bench, "doctor");
    equal(laps.command("`export --all`", bench, "export", "--all").written.length, routines);
    laps.command("`export --all --check`", bench, "export", "--all", "--check");
    laps.command("`backup`", bench, "backup", "backup.jsonl");
    laps.command("`restore`, with its copy of the library", bench, "restore", "backup.jsonl");
    for (const path of [".clearings", "backup.jsonl"]) rmSync(join(bench.project, path), { recursive: true });
  }
  equal(JSON.stringify(bench.clearings("show", "double").counts), JSON.stringify(counts));
  return laps;
}

printLaps("Command", {
  "10 routines": measure({ routines: 10, runs: false, rounds: 9 }),
  [`${ROUTINES} routines, a million runs`]: measure({ routines: ROUTINES, runs: true, rounds: 1 }),
});
