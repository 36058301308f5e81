import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { sandbox } from "../support/sandbox.mjs";

const SOURCE = `import * as clearings from "clearings";
import { glob } from "clearings";
// grep is only mentioned here.
export default function ({ all }) {
  const grep = "clearings.grep";
  if (all) return [glob("*"), clearings.git.tags()];
  return grep.length;
}
`;

async function project(t) {
  const box = sandbox(t);
  const examples = { one: { input: {}, expected: { status: "completed", output: 14 } } };
  await box.json(0, ["save", box.routine("tags", { source: SOURCE, capabilities: ["files", "git"], examples })]);
  const check = (status, manifest, ...options) =>
    box.json(status, ["check", "upgrade", box.write("m.json", { from: "0.1.0", to: "90.0.0", ...manifest }), ...options]);
  return { box, check };
}
const kinds = (report) => report.findings.map(({ severity, kind }) => `${severity} ${kind}`);

test("this release's own manifest has no blocker", async (t) => {
  const { box } = await project(t);
  assert.match((await box.json(0, ["check", "upgrade"])).summary, /0 blockers, with 1 routine read/);
});

test("a removed export blocks with its routine and line, only where it is really used", async (t) => {
  const { check } = await project(t);
  const { findings } = await check(1, { removedExports: ["grep", "git.tags"] });
  assert.deepEqual(findings.map((it) => [it.kind, it.export, it.routine, it.line]), [["removed-export", "git.tags", "tags", 6]]);
});

test("an old runtime and a downgrade block, and a faulty manifest is refused", async (t) => {
  const { check } = await project(t);
  assert.deepEqual(kinds(await check(1, { minimumRuntime: "89.0.0" })), ["error old-runtime"]);
  assert.deepEqual(kinds(await check(1, { to: "0.1.0-beta.1" })), ["error downgrade"]);
  assert.match((await check(2, { removedExport: [] })).error.message, /removedExport/);
  assert.match((await check(2, { removedExports: ["file "] })).error.message, /spaces/);
  assert.match((await check(2, { removedExports: ["b"], renamedExports: { a: "b" } })).error.message, /`b`, which is removed/);
});

test("--apply stages the renames, and only approval activates them", async (t) => {
  const { box, check } = await project(t);
  const { findings } = await check(0, { renamedExports: { glob: "file", "git.tags": "git.log" } }, "--apply");
  assert.equal((await box.json(0, ["show", "tags"])).source, SOURCE);
  await box.json(0, ["approve", findings.at(-1).digest]);
  const renamed = SOURCE.replace("{ glob }", "{ file as glob }").replace("git.tags", "git.log");
  assert.equal((await box.json(0, ["show", "tags"])).source, renamed);
});

test("Clank's manifests take --node and --exports", async (t) => {
  const { check } = await project(t);
  const manifest = {
    minimumNodeMajor: 22,
    removedExports: ["old", "gone"],
    renamedExports: { old: "fresh" },
    configChanges: ["Set the port."],
    migrationNotes: ["Take a backup."],
  };
  assert.deepEqual(kinds(await check(0, manifest, "--node", "22", "--exports=old")), ["warning rename-export", "warning config", "info migration"]);
  assert.deepEqual(kinds(await check(1, manifest, "--node=20", "--exports", "gone")).slice(0, 2), ["error old-runtime", "error removed-export"]);
});

test("a routine that cannot be parsed is named, and its neighbours are still read", async (t) => {
  const { box, check } = await project(t);
  const examples = { one: { input: {}, expected: { status: "completed", output: 1 } } };
  await box.json(0, ["save", box.routine("spoilt", { source: "export default () => 1;", examples })]);
  const backup = box.write("backup.jsonl", "");
  await box.json(0, ["backup", backup]);
  await box.json(0, ["restore", box.write("backup.jsonl", readFileSync(backup, "utf8").replace("() => 1;", "() => ("))]);
  const { findings } = await check(1, { removedExports: ["git.tags"] });
  assert.deepEqual(findings.map((it) => [it.kind, it.routine]), [["unparsed", "spoilt"], ["removed-export", "tags"]]);
});
