import assert from "node:assert/strict";
import { test } from "node:test";

import { starter, windows } from "./support.mjs";

test("the same settings in three formats agree", async (t) => {
  const project = starter(t, "config-drift", {
    "a.json": windows('{\n"db": {"port": 1.0, "id": 9007199254740993},\n"hosts": ["a"]\n}\n'),
    "b.yml": windows("hosts: [a]\ndb:\n  id: 9007199254740993\n  port: 1\n"),
    "c.toml": windows('hosts = ["a"]\n[db]\nport = 1\nid = 9007199254740993\n'),
  });
  assert.equal((await project.ok({ paths: ["*.{json,yml,toml}"] })).files.length, 3);
});

test("drift is named, also below a table that the first file lacks, and no value shows", async (t) => {
  const project = starter(t, "config-drift", {
    "a.json": { "a/b": ["hunter1"], constructor: 1 },
    "b.json": { "a/b": ["hunter2"], db: { password: "hunter3" } },
    "c.json": { "a/b": ["hunter1"], db: { password: "hunter4", pool: null } },
    "d.yaml": "ok: 1\npassword: [hunter5\n",
  });
  const result = await project.notOk({ paths: ["*.json"] });
  assert.deepEqual(
    result.drift.map(({ kind, key }) => `${kind} ${key}`),
    ["missing constructor", "missing db", "missing db.pool", "value a/b", "value db.password"],
  );
  assert.deepEqual(result.drift[3].groups, [["a.json", "c.json"], ["b.json"]]);
  assert.doesNotMatch(JSON.stringify([result, await project.handoff({ paths: ["a.json", "d.yaml"] })]), /hunter/);
  await project.ok({ paths: ["*.json"], values: false, ignore: ["db", "constructor"] });
});

test("one file, an empty file and a pattern with no match are handed off", async (t) => {
  const project = starter(t, "config-drift", { "a.json": { a: 1 }, "b.json": { a: 1 }, "c.yaml": "" });
  for (const paths of [["a.json"], ["a.json", "c.yaml"], ["*.json", "prod/*"]]) await project.handoff({ paths });
});
