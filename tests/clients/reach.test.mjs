// Which project a call reads, and which of its files.

import assert from "node:assert/strict";
import { linkSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { MODERN } from "../support/mcp.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { MARCH, READ, billing, completed, serve } from "./fixtures.mjs";

const read = (path, project) => ({ source: READ, input: { path }, project });
const workspace = (folder) => ({ "x-codex-turn-metadata": { workspaces: { [folder]: {} } } });
const otherProject = (box) => dirname(box.write(join(box.root, "other place/a.txt"), "other"));
const deny = (...rules) => ({ permissions: { deny: rules } });

async function withWorktree(t) {
  const box = await billing(t);
  box.write("a.txt", "A");
  await box.git("add", ".");
  await box.git("commit", "-qm", "First");
  const tree = join(box.root, "tree");
  await box.git("worktree", "add", "-q", tree);
  box.write(join(tree, "a.txt"), "B");
  return { box, tree };
}

test("a call can name a worktree, and the receipt names the root that it read", async (t) => {
  const { box, tree } = await withWorktree(t);
  const server = await serve(t, box);
  const seen = ({ body }) => [body.output, body.receipt.root];
  assert.deepEqual(seen(await server.call("try", read("a.txt"))), ["A", box.project]);
  assert.deepEqual(seen(await server.call("try", read("a.txt", tree))), ["B", tree]);
  assert.deepEqual(seen(await server.call("try", read("a.txt"), workspace(tree))), ["B", tree]);
  assert.equal((await server.call("run", { ...MARCH, project: tree })).isError, false);
});

test("another project is out of reach, even a used one, unless the client itself reports it", async (t) => {
  const box = await billing(t);
  const other = otherProject(box);
  await box.json(0, ["grant", "secret", "x"], { cwd: other });
  const server = await serve(t, box);
  assert.match((await server.call("try", read("a.txt", other))).body.error.message, /out of this client's reach/);
  assert.equal((await server.call("try", read("a.txt", other), workspace(other))).body.output, "other");
  for (const version of [MODERN, "2025-11-25"]) {
    const withRoots = await serve(t, box, { version, roots: [pathToFileURL(other).href] });
    assert.equal((await withRoots.call("try", read("a.txt", other))).body.output, "other");
    assert.ok((await withRoots.call("try", read("a.txt", box.state))).isError);
  }
});

test("from a folder that is no project, only one that has been used can be named", async (t) => {
  const box = await billing(t);
  const server = await serve(t, box, { cwd: box.home });
  assert.match(server.info.instructions, /no project/);
  assert.match((await server.call("library")).body.error.hint, /Give `project`/);
  assert.equal((await server.call("try", read("march.csv", box.project))).body.status, "completed");
  assert.ok((await server.call("try", read("a.txt", otherProject(box)))).isError);
  assert.ok((await server.call("try", read("a.txt", box.home))).isError);
});

test("a denied file is denied by any name, and to glob, grep and git", async (t) => {
  const box = await billing(t);
  const salaries = box.write("hr/salaries.txt", "pay 100");
  box.write("open.txt", "pay nothing");
  await box.git("add", ".");
  await box.git("commit", "-qm", "First");
  box.write("hr/salaries.txt", "pay 200");
  symlinkSync(salaries, join(box.project, "soft.dat"));
  linkSync(salaries, join(box.project, "hard.dat"));
  const server = await serve(t, box);
  const attempt = async (code) =>
    (await server.call("try", { source: `import { file, glob, grep, git } from "clearings"; export default () => ${code}` })).body;
  assert.equal((await attempt(`file("hr/salaries.txt").text()`)).output, "pay 200");

  box.write(".claude/settings.json", deny("Bash(rm:*)", "Read(./hr/**)"));
  await box.json(0, ["grant", "secret", "**"]);
  for (const source of [`file("hr/salaries.txt")`, `file("soft.dat")`, `file("hard.dat")`, `git.file("HEAD", "hr/salaries.txt")`]) {
    const { error } = await attempt(`${source}.text()`);
    assert.equal(error?.code, "denied", source);
    assert.match(error.message, /\.claude\/settings\.json/);
  }
  for (const code of [`glob("**/*.txt")`, `grep(/pay/, "**/*.txt")`, `git.changes("HEAD")`]) {
    const { output, receipt } = await attempt(code);
    assert.doesNotMatch(JSON.stringify(output), /salaries/, code);
    assert.equal(receipt.problems[0].kind, "left_out", code);
  }
});

test("the user's rules and the main checkout's hold in a worktree, and in Claude Code's shell", async (t) => {
  const { box, tree } = await withWorktree(t);
  box.write(".claude/settings.local.json", `\ufeff${JSON.stringify(deny("Read(/a.txt)"))}\r\n`);
  box.write(join(box.home, ".claude/settings.json"), deny("Read(*.csv)"));
  const server = await serve(t, box);
  for (const path of ["a.txt", "march.csv"]) assert.equal((await server.call("try", read(path, tree))).body.error.code, "denied");

  const run = ["run", "invoice-total", "path=march.csv"];
  await box.json(0, run);
  assert.equal((await box.json(1, run, { env: { CLAUDECODE: "1" } })).error.code, "denied");
});

test("settings that cannot be understood stop calls, and an example of a denied file is withheld", async (t) => {
  const box = sandbox(t);
  const examples = { real: { input: { path: "hr.txt" }, files: { "hr.txt": "pay 100" }, expected: completed("pay 100") } };
  await box.json(0, ["save", box.routine("show", { source: READ, examples })]);
  const server = await serve(t, box);
  box.write(".claude/settings.json", '{"permissions": {"deny": ["Read(hr.txt)"');
  assert.match((await server.call("try", read("hr.txt"))).body.error.message, /Cannot understand .*settings\.json/);
  box.write(".claude/settings.json", deny("Read(hr.txt)"));
  const { text, isError } = await server.call("library", { name: "show", source: true });
  assert.deepEqual([isError, text.includes("pay 100")], [false, false]);
});
