import { readdirSync, readFileSync } from "node:fs";

const root = process.argv[2];
/** @type {{kind: string, where: string, detail: string}[]} */
const findings = [];

/** @type {(run: string) => {run: string, value: number, step: number} | undefined} */
function bestOf(run) {
  const lines = readFileSync(`${root}/${run}/metrics.jsonl`, "utf8").trimEnd().split("\n");
  const broken = lines.findIndex((line) => /loss": -?(?:NaN|Infinity)/.test(line));
  if (broken >= 0)
    return void findings.push({ kind: "nan", where: run, detail: `loss is not finite at line ${broken + 1}` });
  let best = { loss: Infinity, step: 0 };
  for (const line of lines) {
    const row = JSON.parse(line);
    if (row.loss < best.loss) best = row;
  }
  return { run, value: best.loss, step: best.step };
}

const groups = readdirSync(root)
  .sort()
  .map((name) => {
    const names = readdirSync(`${root}/${name}`)
      .sort()
      .map((seed) => `${name}/${seed}`);
    const runs = names.map((run) => ({
      run,
      config: JSON.parse(readFileSync(`${root}/${run}/config.json`, "utf8")),
      best: bestOf(run),
    }));
    return { name, runs, seeds: runs.map(({ config }) => config.seed) };
  });
const expected = [...new Set(groups.flatMap(({ seeds }) => seeds))];
const experiments = groups.map(({ name, runs, seeds }) => {
  const missing = expected.filter((seed) => !seeds.includes(seed));
  if (missing.length > 0) findings.push({ kind: "missing_seed", where: name, detail: missing.join(", ") });
  for (const key of Object.keys(runs[0].config)) {
    const values = new Map();
    for (const { run, config } of runs) values.set(config[key], [...(values.get(config[key]) ?? []), run]);
    const told = [...values].map(
      ([value, alike]) => `${value} in ${alike.length > 1 ? `${alike.length} runs` : alike[0]}`,
    );
    if (key !== "seed" && values.size > 1)
      findings.push({ kind: "drift", where: name, detail: `${key}: ${told.join("; ")}` });
  }
  const results = runs.flatMap(({ best }) => best ?? []);
  const mean = Number((results.reduce((sum, { value }) => sum + value, 0) / results.length).toPrecision(6));
  return { name, seeds, sound_runs: results.length, mean, best: results.sort((a, b) => a.value - b.value)[0] };
});
experiments.sort((a, b) => a.mean - b.mean);
const head = {
  ok: findings.length === 0,
  runs: groups.flatMap(({ runs }) => runs).length,
  metric: "loss",
  goal: "min",
};
console.log(
  JSON.stringify({
    ...head,
    experiment_count: groups.length,
    experiments: experiments.slice(0, 20),
    total: findings.length,
    findings: findings.slice(0, 20),
  }),
);
