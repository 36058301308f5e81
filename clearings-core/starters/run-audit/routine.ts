// Audits a folder of training runs, each a folder with a config and a table of metrics.
import { diff, file, glob, grep, handoff, type Rows } from "clearings";

type Input = {
  path: string;
  metric?: string;
  goal?: Goal;
  seeds?: number[];
  by?: string[];
  ignore: string[];
  top: number;
};
type Goal = "min" | "max";
type Run = { name: string; config?: any; metrics?: string; seed?: number; best?: Best };
type Best = { run: string; value: number; step?: number };
type Finding = {
  kind: "nan" | "incomplete" | "missing_seed" | "duplicate_seed" | "drift";
  where: string;
  detail: string;
};

const CONFIGS = "{config,hparams,params,args}.{json,yaml,yml,toml}";
const METRICS = "{metrics,history,progress}.{jsonl,csv}";
const TABLE = /\.(?:jsonl|csv)$/;
const SEED_IN_NAME = /(?:^|[-_/.,])(?:seed|s)[-_=]?(\d+)(?=$|[-_/.,])/;
const SEED_KEY = /(?:^|\.)(?:random_)?seed$/;
const BAD_LOSS = /"([^"]*[Ll]oss[^"]*)": ?"?-?(?:NaN|nan|Infinity|inf)\b/;

export default function ({ path, metric: givenMetric, goal: givenGoal, seeds, by, ignore, top }: Input) {
  const findings: Finding[] = [];
  const runs = findRuns(path, findings);
  const tables = runs.flatMap(({ metrics }) => metrics ?? []);
  if (tables.length === 0) return handoff("No run with metrics was found.", { path, looked_for: METRICS });

  const unknown = by?.find((key) => runs.every(({ config }) => valueAt(config, key) === undefined));
  if (unknown !== undefined) return handoff(`No run's config has the key \`${unknown}\`.`);

  const metric = givenMetric ?? defaultMetric(tables);
  if (!metric) return handoff("No metric is named like a loss: give `metric`.", { fields: fieldsOf(tables[0]) });
  const goal = givenGoal ?? goalOf(metric);
  if (!goal) return handoff(`Is a lower or a higher \`${metric}\` better? Give \`goal\`.`);

  // The rows of JSON lines need not share their fields, so their losses are searched as text.
  const jsonl = tables
    .filter((table) => table.endsWith(".jsonl"))
    .map((table) => table.replace(/[*?[\]{}\\]/g, "\\$&"));
  const badLines = Map.groupBy(jsonl.length > 0 ? grep(BAD_LOSS, jsonl) : [], (hit) => hit.path);
  for (const run of runs) {
    const hit = badLines.get(run.metrics!)?.[0];
    findings.push(
      ...measure(run, metric, goal, hit && `${BAD_LOSS.exec(hit.text)![1]} is not finite at line ${hit.line}`),
    );
  }
  if (!runs.some(({ best }) => best) && !findings.some(({ kind }) => kind === "nan")) {
    return handoff(`No run has a value of \`${metric}\`.`, { first_fault: findings[0] });
  }

  const expected = seeds ?? seedsOf(runs);
  const groups = Map.groupBy(runs, (run) => experimentOf(run, by));
  if (!by && groups.size === runs.length && groups.size > 1 && !runs.some(({ name }) => SEED_IN_NAME.test(name))) {
    return handoff("The folders' names do not say which runs belong together: give `by`.", {
      findings: findings.slice(0, top),
    });
  }
  const experiments = [...groups].map(([name, members]) => {
    findings.push(...seedFindings(name, members, expected), ...drift(name, members, ignore));
    return summarise(name, members, goal);
  });
  const rank = ({ mean }: { mean?: number }) => (mean === undefined ? Number.MAX_VALUE : goal === "min" ? mean : -mean);
  return {
    ok: findings.length === 0,
    runs: runs.length,
    metric,
    goal,
    experiment_count: experiments.length,
    experiments: experiments.sort((a, b) => rank(a) - rank(b)).slice(0, top),
    total: findings.length,
    findings: findings.slice(0, top),
  };
}

function findRuns(root: string, findings: Finding[]): Run[] {
  const found = glob([`${root}/**/${CONFIGS}`, `${root}/**/${METRICS}`]);
  const folders = Map.groupBy(found, (path) => path.replace(/(?:^|\/)(?:\.hydra\/)?[^/]*$/, ""));
  const runs: Run[] = [];
  for (const [folder, paths] of folders) {
    const metrics = paths.find((path) => TABLE.test(path));
    // A config above other runs describes the sweep, and is not a run.
    if (
      !metrics &&
      [...folders.keys()].some((other) => other !== folder && `${other}/`.startsWith(folder && `${folder}/`))
    )
      continue;
    const name = below(root, `${folder}/`).slice(0, -1) || ".";
    const run: Run = { name, metrics };
    const config = paths.find((path) => !TABLE.test(path));
    try {
      run.config =
        config && file(config)[config.endsWith(".json") ? "json" : config.endsWith(".toml") ? "toml" : "yaml"]();
      if (!run.config) findings.push({ kind: "incomplete", where: name, detail: "no config" });
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      findings.push({ kind: "incomplete", where: name, detail: error.message });
    }
    const seed = Number(seedIn(run.config) ?? SEED_IN_NAME.exec(name)?.[1]);
    runs.push({ ...run, seed: Number.isNaN(seed) ? undefined : seed });
  }
  return runs;
}

function seedIn(config: any): unknown {
  if (typeof config !== "object" || config === null) return undefined;
  return config.seed ?? config.random_seed ?? Object.values<any>(config).find((section) => section?.seed != null)?.seed;
}

function rowsOf(table: string): Rows & { partial?: boolean; columns?: string[] } {
  return table.endsWith(".csv") ? file(table).csv() : file(table).jsonl({ partialTail: true });
}

function fieldsOf(table: string): string[] {
  try {
    for (const row of rowsOf(table)) return Object.keys(row);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error; // `measure` reports it.
  }
  return [];
}

function defaultMetric(tables: string[]): string | undefined {
  const losses = fieldsOf(tables.find((table) => fieldsOf(table).length > 0) ?? tables[0]).filter((name) =>
    /loss/i.test(name),
  );
  return losses.find((name) => /val/i.test(name)) ?? losses[0];
}

function goalOf(metric: string): Goal | undefined {
  // A name can sound like both, as `terrain_reward` and `reward_loss` do.
  const isLower = /loss|err|perplexity|ppl|mse|mae/i.test(metric);
  if (isLower !== /acc|f1|auc|reward|bleu|precision|recall/i.test(metric)) return isLower ? "min" : "max";
}

/** Sets the run's best value, unless the run is faulty: then it gives the fault. */
function measure(run: Run, metric: string, goal: Goal, badLoss?: string): Finding[] {
  const fault = (kind: Finding["kind"], detail: string) => [{ kind, where: run.name, detail }];
  if (!run.metrics) return fault("incomplete", "no metrics");
  if (badLoss) return fault("nan", badLoss);
  try {
    const rows = rowsOf(run.metrics);
    const watched = [metric, ...(rows.columns ?? []).filter((name) => /loss/i.test(name))];
    const sums = Object.fromEntries(watched.map((name): [string, ["sum", string]] => [`sum ${name}`, ["sum", name]]));
    const [totals] = rows.group([], { ...sums, best: [`${goal}By`, metric] });
    const broken = watched.find((name) => !Number.isFinite(Number(totals[`sum ${name}`])));
    if (broken) return fault("nan", `${broken} is not finite`);
    if (rows.partial) return fault("incomplete", "the last line of the metrics is half written");
    if (!totals.best) return fault("incomplete", `no value of ${metric}`);
    const step = parseFloat(totals.best.step ?? totals.best._step ?? totals.best.global_step ?? totals.best.epoch);
    run.best = {
      run: run.name,
      value: Number(valueAt(totals.best, metric)),
      step: Number.isNaN(step) ? undefined : step,
    };
    return [];
  } catch (error) {
    if (!(error instanceof Error) || "code" in error) throw error; // A failed read has a code.
    return fault("incomplete", error.message);
  }
}

function valueAt(record: any, field: string): unknown {
  return record?.[field] ?? field.split(".").reduce((value, key) => value?.[key], record);
}

/** Runs belong together if their names differ only in the seed or a final number, or if they agree in `by`. */
function experimentOf({ name, config }: Run, by?: string[]): string {
  if (by) return by.map((key) => `${key}=${JSON.stringify(valueAt(config, key))}`).join(" ");
  return name.replace(SEED_IN_NAME.test(name) ? SEED_IN_NAME : /[-_/]?\d+$/, "") || ".";
}

function seedsOf(runs: Run[]): number[] {
  return [...new Set(runs.flatMap(({ seed }) => seed ?? []))].sort((a, b) => a - b);
}

function seedFindings(where: string, runs: Run[], expected: number[]): Finding[] {
  const bySeed = Map.groupBy(runs, ({ seed }) => seed);
  const missing = expected.filter((seed) => !bySeed.has(seed));
  const findings: Finding[] = missing.length > 0 ? [{ kind: "missing_seed", where, detail: missing.join(", ") }] : [];
  for (const [seed, alike] of bySeed) {
    const names = alike.map(({ name }) => name).join(", ");
    if (seed === undefined) findings.push({ kind: "missing_seed", where, detail: `no seed is recorded in ${names}` });
    else if (alike.length > 1) findings.push({ kind: "duplicate_seed", where, detail: `${seed} in ${names}` });
  }
  return findings;
}

function drift(where: string, members: Run[], ignore: string[]): Finding[] {
  const runs = members.filter(({ config }) => typeof config === "object" && config !== null);
  const pointers = new Set(
    runs.slice(1).flatMap(({ config }) => diff(runs[0].config as object, config).map(({ path }) => path)),
  );
  return [...pointers].flatMap((pointer): Finding[] => {
    const steps = pointer
      .split("/")
      .slice(1)
      .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
    const key = steps.join(".");
    if (SEED_KEY.test(key) || ignore.some((name) => `${key}.`.startsWith(`${name}.`))) return [];
    const show = (value: unknown) => (typeof value === "object" ? "{..}" : String(value ?? "unset").slice(0, 60));
    const values = Map.groupBy(runs, ({ config }) => show(steps.reduce((value, step) => value?.[step], config)));
    const told = [...values].map(
      ([value, alike]) => `${value} in ${alike.length > 1 ? `${alike.length} runs` : alike[0].name}`,
    );
    return [{ kind: "drift", where, detail: `${key}: ${told.slice(0, 5).join("; ")}` }];
  });
}

function summarise(name: string, runs: Run[], goal: Goal) {
  const results = runs.flatMap(({ best }) => best ?? []);
  const mean = results.reduce((sum, { value }) => sum + value, 0) / results.length;
  const [best] = results.sort((a, b) => (goal === "min" ? a.value - b.value : b.value - a.value));
  return { name, seeds: seedsOf(runs), sound_runs: results.length, mean: best && Number(mean.toPrecision(6)), best };
}

/** The part of a path from `glob` that lies below `root`, however `root` is spelt. */
function below(root: string, path: string): string {
  const folder = `${root}/`.replace(/\/(?:\.?\/)+/g, "/");
  let end = path.lastIndexOf("/");
  while (end > 0 && !folder.endsWith(path.slice(0, end + 1))) end = path.lastIndexOf("/", end - 1);
  return path.slice(end + 1);
}
