// Holds benchmark results against a baseline. A slowdown must pass the threshold and stand clear of the noise.
import { file, glob, grep, handoff } from "clearings";

type Input = { path: string; baseline?: string; saved?: string; threshold: number; top: number };
/** A mean with its 95% confidence interval. */
type Estimate = { mean: number; low: number; high: number; failed?: boolean };
/** Times are in nanoseconds. Criterion's own comparison gives only a ratio, which is `relative` to 1. */
type Pair = { before?: Estimate; after?: Estimate; relative?: Estimate };
type Verdict = "failed" | "missing" | "regressed" | "unclear" | "improved" | "added" | "unchanged";
type Judgement = { verdict: Verdict; percent?: number; before?: string; after?: string };

const ORDER: Verdict[] = ["failed", "missing", "regressed", "unclear", "improved", "added", "unchanged"];
const FAULTS = ORDER.slice(0, 4);
/** Student's t at 95%, by degrees of freedom from 1. Beyond these, 2.1 or less. */
const STUDENT = [12.71, 4.3, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23, 2.2, 2.18, 2.16, 2.14, 2.13];
/** A whole `estimates.json` as criterion writes it: one line, with the mean first, and no `NaN`. */
const ESTIMATES = /^\{"mean":\{[a-z\d_"{}:,.+-]*\},"median":.*\}\}$/;

export default function ({ path, baseline, saved, threshold, top }: Input) {
  const format = file(path).stat().kind === "directory" ? "criterion" : "hyperfine";
  let pairs: Map<string, Pair>;
  try {
    if (format === "hyperfine" && baseline === undefined)
      return handoff("Give `baseline`: an earlier export of hyperfine.");
    if (format === "hyperfine") pairs = pairUp(hyperfine(baseline!), hyperfine(path));
    else if (baseline === undefined && saved === undefined) pairs = sinceLastRun(path);
    else if (baseline === undefined) pairs = pairUp(...criterion(path, saved!, "new"));
    else pairs = pairUp(...criterion(baseline, saved ?? "new"), ...criterion(path, "new"));
  } catch (error) {
    if (error instanceof SyntaxError) return handoff(error.message, { path });
    throw error;
  }

  const compared = [...pairs.values()].filter(({ before, after }) => before && after);
  if (compared.length === 0)
    return handoff("No benchmark has both a result and a baseline.", { names: [...pairs.keys()].slice(0, 10) });
  if (compared.every(isCopy)) {
    return handoff("The baseline is a copy of the results, so nothing was compared.", { path });
  }

  const counts: Partial<Record<Verdict, number>> = {};
  const changes: (Judgement & { name: string })[] = [];
  pairs.forEach((pair, name) => {
    const result = judge(pair, threshold / 100);
    counts[result.verdict] = (counts[result.verdict] ?? 0) + 1;
    if (result.verdict !== "unchanged") changes.push({ name, ...result });
  });
  changes.sort(
    (a, b) =>
      ORDER.indexOf(a.verdict) - ORDER.indexOf(b.verdict) || Math.abs(b.percent ?? 0) - Math.abs(a.percent ?? 0),
  );
  return {
    ok: !FAULTS.some((fault) => counts[fault]),
    format,
    total: pairs.size,
    counts,
    changes: changes.slice(0, top),
  };
}

/** Criterion saves a baseline by copying `new`, so the two stay equal until the benchmark runs again. */
function isCopy({ before, after, relative }: Pair): boolean {
  return !relative && before?.mean === after?.mean && before?.low === after?.low;
}

function judge(pair: Pair, threshold: number): Judgement {
  const { before, after, relative } = pair;
  if (!after || isCopy(pair)) return { verdict: "missing" };
  if (after.failed || before?.failed) return { verdict: "failed" };
  if (!before) return { verdict: "added", after: duration(after.mean) };
  const change = after.mean / before.mean - 1;
  const isClear = relative ? relative.low > 1 || relative.high < 1 : after.low > before.high || after.high < before.low;
  const verdict =
    change > threshold
      ? isClear
        ? "regressed"
        : "unclear"
      : change < -threshold && isClear
        ? "improved"
        : "unchanged";
  if (verdict === "unchanged") return { verdict };
  return {
    verdict,
    percent: Math.round(change * 1000) / 10,
    before: duration(before.mean),
    after: duration(after.mean),
  };
}

function pairUp(before: Map<string, Estimate>, after: Map<string, Estimate>): Map<string, Pair> {
  const pairs = new Map<string, Pair>();
  for (const side of [after, before]) {
    side.forEach((_, name) => pairs.set(name, { before: before.get(name), after: after.get(name) }));
  }
  return pairs;
}

function hyperfine(path: string): Map<string, Estimate> {
  const results = file(path).json()?.results;
  if (!Array.isArray(results)) throw new SyntaxError(`${path} is not from \`hyperfine --export-json\`.`);
  const estimates = new Map<string, Estimate>();
  for (const { command, mean, stddev, times = [], exit_codes = [] } of results) {
    if (!(mean > 0 && mean < Infinity)) throw new SyntaxError(`${path} has no time for \`${command}\`.`);
    if (estimates.has(command))
      throw new SyntaxError(`${path} has \`${command}\` twice: name each with \`--command-name\`.`);
    const margin =
      times.length > 1 ? ((STUDENT[times.length - 2] ?? 2.1) * stddev) / Math.sqrt(times.length) : Infinity;
    const codes = new Set(exit_codes);
    const failed = codes.size > Number(codes.has(0));
    estimates.set(command, { mean: mean * 1e9, low: (mean - margin) * 1e9, high: (mean + margin) * 1e9, failed });
  }
  return estimates;
}

/** The estimates that criterion keeps in each benchmark's folders of these names, found in one search. */
function criterion<Sets extends string[]>(root: string, ...sets: Sets) {
  const paths = glob(sets.map((set) => `${root}/**/${set}/estimates.json`));
  // The paths are sorted, so what the first and the last share, all do.
  const start = Math.min(rootLength(root, paths[0] ?? ""), rootLength(root, paths.at(-1) ?? ""));
  const meanIn = meansOf(paths);
  return sets.map((set) => {
    const ending = `/${set}/estimates.json`;
    const estimates = new Map<string, Estimate>();
    paths.forEach((path) => {
      if (!`/${path}`.endsWith(ending)) return;
      const { point_estimate: mean, confidence_interval: interval } = meanIn(path) ?? {};
      if (!Number.isFinite(mean) || !interval || (set !== "change" && mean <= 0))
        throw new SyntaxError(`${path} has no mean.`);
      estimates.set(path.slice(start, -ending.length), { mean, low: interval.lower_bound, high: interval.upper_bound });
    });
    return estimates;
  }) as { [Index in keyof Sets]: Map<string, Estimate> };
}

/** `grep` reads many files in one request to the host. Any that it does not match is read and judged on its own. */
function meansOf(paths: string[]): (path: string) => any {
  const plain = paths.filter((path) => !/[*?[\]{}\\]/.test(path));
  const lines = new Map(plain.length > 0 ? grep(ESTIMATES, plain).map(({ path, text }) => [path, text]) : []);
  return (path) => {
    const line = lines.get(path);
    return line ? JSON.parse(line.slice('{"mean":'.length, line.indexOf(',"median":'))) : file(path).json()?.mean;
  };
}

/** Criterion ends a run by copying `new` over `base`, so only `change` remembers the run before. */
function sinceLastRun(root: string): Map<string, Pair> {
  const [changes, latest] = criterion(root, "change", "new");
  const writtenMs = (name: string, set: string) => file(`${root}/${name}/${set}/estimates.json`).stat().modifiedMs;
  const pairs = new Map<string, Pair>();
  for (const [name, after] of latest) {
    const change = changes.get(name);
    // A run that had no baseline leaves an older comparison in place.
    if (!change || writtenMs(name, "change") < writtenMs(name, "new") - 2000) pairs.set(name, { after });
    else {
      const relative = { mean: 1 + change.mean, low: 1 + change.low, high: 1 + change.high };
      pairs.set(name, { before: { ...after, mean: after.mean / relative.mean }, after, relative });
    }
  }
  return pairs;
}

function duration(nanoseconds: number): string {
  const scale = nanoseconds < 1e3 ? 0 : nanoseconds < 1e6 ? 1 : nanoseconds < 1e9 ? 2 : 3;
  return `${(nanoseconds / 1000 ** scale).toFixed(2)} ${["ns", "µs", "ms", "s"][scale]}`;
}

/** How much of a path from `glob` is `root`, however `root` is spelt. */
function rootLength(root: string, path: string): number {
  const folder = `${root}/`.replace(/\/(?:\.?\/)+/g, "/");
  let end = path.lastIndexOf("/");
  while (end > 0 && !folder.endsWith(path.slice(0, end + 1))) end = path.lastIndexOf("/", end - 1);
  return end + 1;
}
