import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { sandbox } from "../support/sandbox.mjs";

const [id, title, note] = [{ type: "integer" }, { type: "text" }, { type: "text", nullable: true }];
const snapshot = (columns, indexes = {}, name = "t") => ({ tables: { [name]: { columns, indexes } } });
const usual = { id, title, note };
const SEED = `CREATE TABLE t (id INTEGER NOT NULL, title TEXT NOT NULL, note TEXT);
CREATE INDEX ix ON t (note, id);
INSERT INTO t VALUES (1, 'one', 'keep'), (2, 'two', NULL);
`;
const ix = { ix: ["note", "id"] };
const labels = (report) => report.findings.map(({ safety, kind }) => `${safety ?? "error"} ${kind}`);

/** Each has a target, its labels, options, and a query that must give `one,two` afterwards. */
const CASES = {
  "no change, however it is spelt": [snapshot({ note, id: { ...id, nullable: false }, title }, ix), []],
  "a nullable column": [snapshot({ ...usual, more: note }, ix), ["safe add-column"]],
  "a column with a default": [
    snapshot({ ...usual, done: { type: "boolean", default: true } }, ix),
    ["safe add-column"],
    [],
    "title FROM t WHERE done = 1",
  ],
  "a new default": [snapshot({ ...usual, title: { ...title, default: "it's" } }, ix), ["review alter-column"]],
  "a new type": [snapshot({ ...usual, id: title }, ix), ["review alter-column"], [], "title FROM t WHERE typeof(id) = 'text'"],
  "an index in another order": [snapshot(usual, { ix: ["id", "note"] }), ["safe drop-index", "safe create-index"]],
  "an indexed column dropped": [snapshot({ id, title }), ["destructive drop-column", "safe drop-index"], ["--allow-destructive"]],
  "a name in another case": [snapshot({ id, Title: title, note }, ix), ["safe rename-column"]],
  "a renamed column": [snapshot({ id, name: title, note }, ix), ["safe rename-column"], ["--rename", "t.title=name"], "name FROM t"],
  "a renamed table": [snapshot(usual, ix, "u"), ["safe rename-table"], ["--rename", "t=u"], "title FROM u"],
};

for (const [name, [target, expected, options = [], kept = "title FROM t"]] of Object.entries(CASES)) {
  test(`${name}: the migration reaches the target and keeps the rows`, async (t) => {
    const box = sandbox(t);
    const sides = [box.write("current.json", snapshot(usual, ix)), box.write("target.json", target)];
    const report = await box.json(0, ["check", "schema", ...sides, ...options]);
    assert.deepEqual(labels(report).filter((label) => !label.endsWith("snapshot-rebuild")), expected);
    const proof = `CREATE TEMP TABLE proof (kept CHECK (kept IS 'one,two'));
      INSERT INTO proof SELECT group_concat(kept) FROM (SELECT NULL AS kept WHERE 0 UNION ALL SELECT ${kept});`;
    const after = await box.json(0, ["check", "schema", box.write("after.sql", SEED + report.migration + proof), sides[1]]);
    assert.deepEqual(after.findings, []);
  });
}

test("dropping data fails unless it is allowed, and says how much", async (t) => {
  const box = sandbox(t);
  const sides = [box.write("a.sql", SEED), box.write("b.json", snapshot({ id, title }))];
  const { stdout, status } = await box.run(["check", "schema", ...sides]);
  assert.equal(status, 1);
  assert.match(stdout, /destructive +Drop column `t.note`, with its 1 value\./);
  assert.match(stdout, /--rename/);
});

test("a required column needs review, and has no migration if rows would not fit", async (t) => {
  const box = sandbox(t);
  const target = box.write("b.json", snapshot({ ...usual, owner: title }, ix));
  const empty = await box.json(0, ["check", "schema", box.write("a.json", snapshot(usual, ix)), target]);
  assert.equal(labels(empty)[0], "review add-column");
  const filled = await box.json(1, ["check", "schema", box.write("a.sql", SEED), target, "--output", "m.sql"]);
  assert.deepEqual(labels(filled), ["review add-column", "error rehearsal-failed"]);
  assert.equal(existsSync(join(box.project, "m.sql")), false);
});

test("the output is private, and never replaces a file", async (t) => {
  const box = sandbox(t);
  const args = ["check", "schema", box.write("a.sql", SEED), box.write("b.sql", `${SEED}CREATE TABLE u (a);`), "--output"];
  const { migration } = await box.json(0, [...args, "m.sql"]);
  assert.equal(readFileSync(join(box.project, "m.sql"), "utf8"), migration);
  assert.equal(statSync(join(box.project, "m.sql")).mode & 0o777, 0o600);
  await box.json(2, [...args, "a.sql"]);
  assert.equal(readFileSync(join(box.project, "a.sql"), "utf8"), SEED);
});

test("a real database is read and never written", async (t) => {
  const box = sandbox(t);
  await box.json(0, ["grant", "secret", ".env"]);
  const database = join(box.state, readdirSync(box.state).find((name) => /\.(db|sqlite3?)$/.test(name)));
  const target = box.write("b.sql", SEED);
  const before = [readFileSync(database), readdirSync(box.state)];
  const report = await box.json(0, ["check", "schema", database, target, "--allow-destructive"]);
  assert.ok(labels(report).includes("destructive drop-table"));
  assert.deepEqual([readFileSync(database), readdirSync(box.state)], before);
});

test("bad input is refused by name", async (t) => {
  const box = sandbox(t);
  const good = box.write("good.sql", SEED);
  for (const [file, contents, cause] of [
    ["a.json", snapshot({ id: { ...id, nulable: true } }), /nulable/],
    ["b.json", snapshot({ id: { ...id, default: "1" } }), /default of `t.id`/],
    ["c.json", snapshot({ id }, { ix: ["gone"] }), /index `ix`/],
    ["d.sql", "CREATE TABEL t (a)", /TABEL/],
    ["e.sql", "ATTACH 'other.db' AS other", /attaches/],
  ]) {
    assert.match((await box.json(2, ["check", "schema", good, box.write(file, contents)])).error.message, cause);
  }
  assert.match((await box.json(2, ["check", "schema", good, good, "--rename", "t.gone=x"])).error.message, /t\.gone/);
});

test("between contracts, a narrowed input breaks with a counterexample and a widened one is safe", async (t) => {
  const box = sandbox(t);
  const contract = (maximum) =>
    box.write(`${maximum}.json`, {
      name: "top",
      input: { type: "object", properties: { n: { type: "integer", maximum } }, required: ["n"] },
      output: {},
    });
  const { findings } = await box.json(1, ["check", "schema", contract(10), contract(5)]);
  assert.equal(findings[0].kind, "narrow-input");
  assert.ok(findings[0].counterexample.n > 5 && findings[0].counterexample.n <= 10);
  assert.deepEqual(labels(await box.json(0, ["check", "schema", contract(5), contract(10)])), ["safe widen-input"]);
});
