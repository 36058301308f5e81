import { readdirSync, readFileSync } from "node:fs";

const [root, saved] = process.argv.slice(2);
/** @type {(folder: string) => string[]} */
function benchmarks(folder) {
  const names = readdirSync(`${root}/${folder}`);
  return names.includes("new")
    ? [folder]
    : names.flatMap((name) => (name === "report" ? [] : benchmarks(folder ? `${folder}/${name}` : name)));
}
/** @type {(nanoseconds: number) => string} */
function duration(nanoseconds) {
  const scale = Math.min(3, Math.floor(Math.log10(nanoseconds) / 3));
  return `${(nanoseconds / 1000 ** scale).toFixed(2)} ${["ns", "µs", "ms", "s"][scale]}`;
}

/** @type {Record<string, number>} */
const counts = {};
const changes = [];
const names = benchmarks("").sort();
for (const name of names) {
  const [a, b] = [saved, "new"].map(
    (set) => JSON.parse(readFileSync(`${root}/${name}/${set}/estimates.json`, "utf8")).mean,
  );
  const change = b.point_estimate / a.point_estimate - 1;
  const [x, y] = [a.confidence_interval, b.confidence_interval];
  const isClear = y.lower_bound > x.upper_bound || y.upper_bound < x.lower_bound;
  const verdict =
    change > 0.05 ? (isClear ? "regressed" : "unclear") : change < -0.05 && isClear ? "improved" : "unchanged";
  counts[verdict] = (counts[verdict] ?? 0) + 1;
  if (verdict === "unchanged") continue;
  changes.push({
    name,
    verdict,
    percent: Math.round(change * 1000) / 10,
    before: duration(a.point_estimate),
    after: duration(b.point_estimate),
  });
}
changes.sort((a, b) => b.percent - a.percent);
console.log(
  JSON.stringify({
    ok: !counts.regressed && !counts.unclear,
    format: "criterion",
    total: names.length,
    counts,
    changes: changes.slice(0, 20),
  }),
);
