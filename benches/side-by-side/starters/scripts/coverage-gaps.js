import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";

const patch = execFileSync("git", ["diff", "--unified=0", "HEAD"], { encoding: "utf8", maxBuffer: 1 << 28 });
/** @type {Map<string, Set<number>>} */
const changed = new Map();
let current = new Set();
for (const [, path, first, count = 1] of patch.matchAll(/^\+\+\+ b\/(.*)|^@@ \S+ \+(\d+)(?:,(\d+))?/gm)) {
  if (path) changed.set(path, (current = new Set()));
  else for (let line = +first; line < +first + +count; line++) current.add(line);
}

const writtenMs = statSync(process.argv[2]).mtimeMs;
const stale = [...changed.keys()].filter((path) => statSync(path).mtimeMs > writtenMs + 2000);
const gaps = [];
let [covered, uncovered] = [0, 0];
for (const record of readFileSync(process.argv[2], "utf8").split("end_of_record")) {
  const path = /^SF:(.*)/m.exec(record)?.[1] ?? "";
  const wanted = changed.get(path);
  if (!changed.delete(path)) continue;
  /** @type {number[][]} */
  const runs = [];
  for (const [, line, hits] of record.matchAll(/^DA:(\d+),(\d+)/gm)) {
    if (!wanted?.has(+line)) continue;
    if (+hits > 0) covered++;
    else if (runs.at(-1)?.at(-1) === +line - 1) runs.at(-1)?.push(+line);
    else runs.push([+line]);
  }
  const lines = runs.map((run) => (run.length > 1 ? `${run[0]}-${run.at(-1)}` : run[0])).join(", ");
  if (lines) gaps.push({ path, uncovered: runs.flat().length, lines });
  uncovered += runs.flat().length;
}
gaps.sort((a, b) => b.uncovered - a.uncovered || (a.path < b.path ? -1 : 1));
const ok = uncovered + changed.size + stale.length === 0;
console.log(
  JSON.stringify({
    ok,
    covered,
    uncovered,
    files_with_gaps: gaps.length,
    gaps: gaps.slice(0, 30),
    unmeasured: [...changed.keys()],
    stale,
  }),
);
