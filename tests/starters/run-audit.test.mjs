import assert from "node:assert/strict";
import { test } from "node:test";

import { lines, starter, windows } from "./support.mjs";

const told = ({ findings }) => findings.map(({ kind, where, detail }) => `${kind} ${where}: ${detail}`);
const run = (name, config, ...losses) => ({
  [`runs/${name}/config.json`]: config,
  [`runs/${name}/metrics.jsonl`]: lines(...losses.map((loss, step) => `{"step": ${step}, "loss": ${loss}}`)),
});

test("a sound sweep is ranked by its mean best value", async (t) => {
  const project = starter(t, "run-audit", {
    "runs/config.yaml": "sweep: lr\n",
    ...run("a_seed1", { seed: 1, output_dir: "x" }, 0.9, 0.5, 0.7),
    ...run("a_seed2", { seed: 2, output_dir: "y" }, 0.3),
    ...run("b_seed1", { train: { seed: 1 } }, 0.35),
    ...run("b_seed2", { train: { seed: 2 } }, 0.8, 0.25),
  });
  const { experiments } = await project.ok({ path: "./runs/" });
  assert.deepEqual(
    experiments.map(({ name, mean }) => [name, mean]),
    [
      ["b", 0.3],
      ["a", 0.4],
    ],
  );
  assert.deepEqual(experiments[0].best, { run: "b_seed2", value: 0.25, step: 1 });
  assert.deepEqual(told(await project.notOk({ seeds: [1, 2, 3] })), ["missing_seed a: 3", "missing_seed b: 3"]);
  assert.match((await project.handoff({ metric: "step" })).reason, /goal/);
  assert.match((await project.handoff({ metric: "accuracy" })).reason, /No run has a value/);
});

test("a loss that is not finite is found in any loss field, and the run is not ranked", async (t) => {
  const project = starter(t, "run-audit", {
    ...run("a/0", { seed: 0 }, 0.5),
    ...run("a/1", { seed: 1 }, 0.1, "Infinity"),
    "runs/a/2/config.json": { seed: 2 },
    "runs/a/2/metrics.jsonl": lines('{"loss": 0.1}', '{"val/loss": NaN}'),
    "runs/a/3/hparams.yaml": "seed: 3\n",
    "runs/a/3/metrics.csv": windows(lines("loss,aux_loss", "0.1,", "0.2,nan")),
  });
  const audit = await project.notOk();
  assert.deepEqual(told(audit), [
    "nan a/1: loss is not finite at line 2",
    "nan a/2: val/loss is not finite at line 2",
    "nan a/3: aux_loss is not finite",
  ]);
  assert.deepEqual([audit.experiments[0].sound_runs, audit.experiments[0].mean], [1, 0.5]);
});

test("runs that never started, were cut short or are damaged are incomplete", async (t) => {
  const project = starter(t, "run-audit", {
    ...Object.assign(...[0, 1, 2, 3].map((seed) => run(`s${seed}`, { seed }, 0.5))),
    "runs/s0/metrics.jsonl": "",
    "runs/s1/metrics.jsonl": '{"loss": 0.1}\n{"loss": 0.',
    "runs/s2/metrics.jsonl": 'oops\n{"loss": 0.1}\n',
    "runs/s4/config.json": { seed: 4 },
  });
  const { findings } = await project.notOk();
  assert.deepEqual(
    findings.map(({ kind, where }) => `${kind} ${where}`),
    ["incomplete s0", "incomplete s1", "incomplete s2", "incomplete s4"],
  );
});

test("runs with opaque names are grouped by config, which shows drift and repeated seeds", async (t) => {
  const config = (model, seed, lr) => ({ model, seed, optimizer: { lr } });
  const project = starter(t, "run-audit", {
    ...run("ash", config("cnn", 1, 0.1), 0.5),
    ...run("elm", config("cnn", 1, 0.2), 0.5),
    ...run("oak", config("mlp", 1, 0.3), 0.5),
  });
  assert.deepEqual(told(await project.notOk({ by: ["model"] })), [
    'duplicate_seed model="cnn": 1 in ash, elm',
    'drift model="cnn": optimizer.lr: 0.1 in ash; 0.2 in elm',
  ]);
  assert.match((await project.handoff()).reason, /`by`/);
});

test("a key of `by` that no config has, and a metric that sounds both ways, are handed off", async (t) => {
  const project = starter(t, "run-audit", { ...run("a", { seed: 1, lr: 1 }, 0.9), ...run("b", { seed: 1, lr: 2 }, 0.3) });
  assert.equal((await project.ok({ by: ["lr"] })).experiment_count, 2);
  assert.match((await project.handoff({ by: ["learning_rate"] })).reason, /`learning_rate`/);
  assert.match((await project.handoff({ by: ["lr"], metric: "terrain_reward" })).reason, /Give `goal`/);
});
