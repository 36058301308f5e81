import assert from "node:assert/strict";
import { appendFileSync, chmodSync, existsSync, readFileSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { expecting, problems, returning, swallowing, world } from "./support.mjs";

const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join("");

/** A repository on `main` whose one commit holds `files`. */
async function repository(t, files) {
  const box = world(t);
  await box.git("init", "-q", "-b", "main");
  box.commit = async (message, changed = {}) => {
    for (const [path, text] of Object.entries(changed)) box.write(path, text);
    await box.git("add", "-A");
    await box.git("commit", "-q", "--allow-empty", "-m", message);
    return (await box.git("rev-parse", "HEAD")).trim();
  };
  box.first = await box.commit("First", files);
  return box;
}

test("a file is read at any spelling of a commit, loose or packed", async (t) => {
  const box = await repository(t, { "a/v.json": '{"v": 1}' });
  await box.git("tag", "-a", "v1", "-m", "One");
  await box.commit("Second", { "a/v.json": '{"v": 2}', "new.txt": "" });
  box.write("a/v.json", '{"v": 3}');
  const revs = JSON.stringify(["HEAD", "main", "HEAD~1", "v1", box.first.slice(0, 8), "main@{1}"]);
  const read = `${revs}.map((rev) => git.file(rev, "./a/v.json").json().v)`;
  assert.deepEqual(await box.value(read), [2, 2, 1, 1, 1, 1]);
  await box.git("gc", "-q");
  assert.deepEqual(await box.value(read), [2, 2, 1, 1, 1, 1]);
  assert.deepEqual(await box.value(`["HEAD", "v1"].map((rev) => git.file(rev, "new.txt").exists())`), [true, false]);
  await box.fails(`git.file("v1", "new.txt").text()`, "read_failed", ["new.txt", "exists()"]);
});

test("an unknown revision is a failed read, and `resolve` probes for one", async (t) => {
  const box = await repository(t, { a: "" });
  for (const call of [`file("nope", "a")`, `changes("nope")`, `mergeBase("nope")`, `log({since: "nope"})`]) {
    await box.fails(`git.${call}`, "read_failed", ["`nope` is an unknown revision"]);
  }
  await box.result(3, swallowing(`git.changes("nope")`));
  const odd = JSON.stringify(["nope", "", "HEAD~9", "HEAD..main", "HEAD^{tree}", "HEAD:a", "@{upstream}", "@{-5}", "--all", "\0"]);
  assert.deepEqual(await box.value(`[git.resolve("main"), ...new Set(${odd}.map((rev) => git.resolve(rev)))]`), [box.first, null]);

  const plain = world(t);
  assert.equal(await plain.value(`git.resolve("HEAD")`), null);
  await plain.fails("git.tags()", "read_failed", ["not a git repository"]);
});

test("changes cover staged, unstaged, committed and untracked work", async (t) => {
  const same = { same: "s\n", touched: "t\n", ".gitignore": "*.log\nbuild/\n" };
  const box = await repository(t, { ...same, edited: numbered(9), staged: "a\n", gone: "g\n", cut: "a\nb\n", image: "\0a" });
  await box.commit("Second", { committed: "1\n2\n" });
  box.write("staged", "a\nb\n");
  await box.git("add", "staged");
  box.write(join(box.home, ".config/git/ignore"), "*.swp\n");
  const edited = numbered(11).replace("line 2", "two").replace("line 5\n", "");
  const written = { edited, cut: "a\n", image: "\0b", "new/é.txt": "x", "a.log": "", "build/x": "", "a.swp": "", "other/.git/HEAD": "", "other/x": "" };
  for (const [path, text] of Object.entries(written)) box.write(path, text);
  rmSync(join(box.project, "gone"));
  utimesSync(join(box.project, "touched"), 1, 1);
  symlinkSync("edited", join(box.project, "link"));
  assert.deepEqual(await box.value(`git.changes("HEAD~1")`), [
    { path: "committed", status: "added", lines: [[1, 2]] },
    { path: "cut", status: "modified", lines: [] },
    { path: "edited", status: "modified", lines: [[2, 2], [9, 10]] },
    { path: "gone", status: "deleted", lines: [] },
    { path: "image", status: "modified", lines: [] },
    { path: "link", status: "added", lines: [[1, 1]] },
    { path: "new/é.txt", status: "added", lines: [[1, 1]] },
    { path: "staged", status: "modified", lines: [[2, 2]] },
  ]);
});

test("an edit that keeps a file's size and time is seen", async (t) => {
  const box = world(t);
  await box.git("init", "-q");
  utimesSync(box.write("a", "1\n"), 1000, 1000);
  await box.git("add", "a");
  await box.git("commit", "-q", "-m", "First");
  // The time of the last change of status tells them apart, and it has coarse steps.
  await setTimeout(50);
  utimesSync(box.write("a", "2\n"), 1000, 1000);
  assert.deepEqual(await box.value(`git.changes("HEAD").map(({ path }) => path)`), ["a"]);
});

test("a CRLF checkout shows only the lines that were edited", async (t) => {
  const box = await repository(t, { a: numbered(3), b: numbered(3) });
  await box.git("config", "core.autocrlf", "true");
  for (const path of ["a", "b"]) rmSync(join(box.project, path));
  await box.git("checkout", "-q", ".");
  const text = readFileSync(join(box.project, "a"), "utf8");
  assert.ok(text.includes("\r\n"));
  box.write("a", text.replace("line 2", "two"));
  box.write("b", text);
  assert.deepEqual(await box.value(`git.changes("HEAD")`), [{ path: "a", status: "modified", lines: [[2, 2]] }]);
});

test("a large file is compared whole, and the receipt says so", async (t) => {
  const large = "0123456789abcde\n".repeat(1.1 * 2 ** 20);
  const box = await repository(t, { touched: large, edited: large });
  box.write("touched", large);
  box.write("edited", large.replace("0", "x"));
  const result = await box.result(0, `git.changes("HEAD")`);
  assert.deepEqual(result.output, [{ path: "edited", status: "modified", lines: [] }]);
  assert.deepEqual(result.receipt.problems[0].samples, ["edited"]);
});

test("files outside a sparse checkout are not deleted", async (t) => {
  const box = await repository(t, { "in/a": "a\n", "out/b": "b\n" });
  await box.commit("Second", { "out/b": "c\n" });
  for (const index of ["--no-sparse-index", "--sparse-index"]) {
    await box.git("sparse-checkout", "set", "--cone", index, "in");
    assert.ok(!existsSync(join(box.project, "out")));
    assert.deepEqual(await box.value(`[git.changes("HEAD"), git.changes("HEAD~1")]`), [[], [{ path: "out/b", status: "modified", lines: [[1, 1]] }]]);
  }
});

test("the log, tags and merge base agree with git", async (t) => {
  const box = await repository(t, {});
  await box.git("tag", "v1");
  await box.git("checkout", "-q", "-b", "topic");
  const topic = await box.commit("Add a\nthing\n\nWhy: because.\n\nMore.");
  await box.git("tag", "-a", "release/v2", "-m", "Two");
  await box.git("tag", "tree", "HEAD^{tree}");
  await box.git("checkout", "-q", "main");
  const main = await box.commit("On main");
  const date = (await box.git("log", "-1", "--format=%aI", topic)).trim();
  const found = await box.value(`[git.log({ rev: "topic", since: "main" }), git.tags(), git.mergeBase("topic"), git.log({ limit: 1 })[0].id]`);
  assert.equal(Date.parse(found[0][0].date), Date.parse(date));
  assert.deepEqual(found, [
    [{ id: topic, parents: [box.first], author: "Test", date: found[0][0].date, subject: "Add a thing", body: "Why: because.\n\nMore." }],
    [{ name: "release/v2", commit: topic }, { name: "v1", commit: box.first }],
    box.first,
    main,
  ]);
  await box.git("checkout", "-q", "--orphan", "alone");
  await box.commit("Alone");
  assert.equal(await box.value(`git.mergeBase("main")`), null);
});

test("a shallow clone does not pass for the whole history", async (t) => {
  const box = await repository(t, {});
  await box.git("branch", "old");
  for (const message of ["Second", "Third"]) await box.commit(message);
  const clone = join(box.root, "clone");
  await box.git("clone", "-q", "--depth", "1", "--no-single-branch", `file://${box.project}`, clone);
  const result = await box.result(0, "git.log().length", { cwd: clone });
  assert.deepEqual([result.output, problems(result)], [1, ["left_out git.log"]]);
  await box.fails(`git.mergeBase("origin/old")`, "read_failed", ["shallow"], { cwd: clone });
});

test("a repository whose refs cannot be read does not seem to have none", async (t) => {
  const box = await repository(t, {});
  appendFileSync(join(box.project, ".git/config"), "[core]\nrepositoryformatversion = 1\n[extensions]\nrefStorage = reftable\n");
  await box.fails("git.tags()", "read_failed", ["reftable"]);
});

test("a worktree has its own HEAD and files, and a submodule its own repository", async (t) => {
  const box = await repository(t, { f: "A\n" });
  const cwd = join(box.root, "worktree");
  await box.git("worktree", "add", "-q", "-b", "side", cwd);
  box.write(join(cwd, "f"), "B\n");
  await box.git("-C", cwd, "commit", "-qam", "Side");
  const expression = `[file("f").text(), git.file("HEAD", "f").text(), git.changes("main").length]`;
  const result = await box.result(0, expression, { cwd, env: { GIT_DIR: join(box.project, ".git") } });
  assert.deepEqual([result.output, result.receipt.root], [["B\n", "B\n", 1], cwd]);
  assert.deepEqual(await box.value(expression), ["A\n", "A\n", 0]);

  await box.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "-b", "side", box.project, "sub");
  assert.deepEqual(await box.value(`git.changes("HEAD").map(({ path }) => path)`), [".gitmodules", "sub"]);
  assert.equal(await box.value(`git.file("HEAD", "f").text()`, { cwd: join(box.project, "sub") }), "B\n");
});

test("another folder's repository needs a grant", async (t) => {
  const box = await repository(t, { f: "private" });
  box.write(join(box.root, "claims/.git"), `gitdir: ${box.project}/.git\n`);
  await box.git("clone", "-q", "--shared", box.project, join(box.root, "shares"));
  for (const cwd of ["claims", "shares"].map((name) => join(box.root, name))) {
    await box.fails(`git.file("HEAD", "f").text()`, "denied", ["grant dir"], { cwd });
    await box.json(0, ["grant", "dir", box.project], { cwd });
    assert.equal(await box.value(`git.file("HEAD", "f").text()`, { cwd }), "private");
  }
});

test("no filter, hook or configured program runs", async (t) => {
  const box = await repository(t, { a: "1\n", ".gitattributes": "* filter=mark diff=mark\n" });
  const mark = join(box.root, "ran");
  const script = `#!/bin/sh\ntouch ${mark}\ncat\n`;
  for (const path of [join(box.root, "mark.sh"), ".git/hooks/post-index-change"]) chmodSync(box.write(path, script), 0o755);
  for (const key of ["filter.mark.clean", "filter.mark.smudge", "diff.mark.textconv", "diff.external", "core.fsmonitor"]) {
    await box.git("config", key, join(box.root, "mark.sh"));
  }
  box.write("a", "2\n");
  const found = await box.value(`[git.changes("HEAD").length, git.file("HEAD", "a").text(), git.log().length, git.tags()]`);
  assert.deepEqual([found, existsSync(mark)], [[1, "1\n", 1, []], false]);
  await box.git("hash-object", "a");
  assert.ok(existsSync(mark), "git itself runs the filter");
});

test("a secret stays one at an old revision, until it is granted", async (t) => {
  const key = "-----BEGIN OPENSSH PRIVATE KEY-----\nnot a real one\n";
  const box = await repository(t, { ".env": "A=1\n", ".aws/config": "x", "notes.txt": key, plain: "" });
  await box.git("rm", "-q", "-r", ".env", ".aws");
  symlinkSync(".env", join(box.project, "link"));
  await box.commit("Remove the secrets");
  for (const path of [".env", "./.env", `${box.project}/.env`, ".aws/config", "notes.txt", "plain/../.env", box.home]) {
    await box.fails(`git.file("HEAD~1", "${path}").text()`, "denied", []);
  }
  await box.fails(`git.file("HEAD~1:.aws", "config").text()`, "read_failed", ["unknown revision"]);
  await box.fails(`git.file("HEAD", "link").text()`, "read_failed", ["link"]);
  const result = await box.result(0, `git.changes("HEAD~1").map(({ path }) => path)`);
  assert.deepEqual([result.output, result.receipt.problems[0].samples], [["link"], [".aws/config", ".env"]]);

  await box.json(0, ["grant", "secret", ".env"]);
  assert.equal(await box.value(`git.file("HEAD~1", ".env").text()`), "A=1\n");
});

test("a contract must ask for git", async (t) => {
  const box = await repository(t, {});
  const folder = box.routine("tags", { source: returning("git.tags()"), examples: { none: expecting([]) } });
  assert.match(JSON.stringify(await box.json(1, ["test", folder])), /does not ask for `git`/);
});

test("an example's repository is a world", async (t) => {
  const box = world(t);
  const files = { a: "1\nnew\n", same: "s", added: "x\n", "out.log": "", ".gitignore": "*.log" };
  const git = { main: { a: "1\n", same: "s", gone: "g", ".gitignore": "*.log" } };
  const changes = [
    { path: "a", status: "modified", lines: [[2, 2]] },
    { path: "added", status: "added", lines: [[1, 1]] },
    { path: "gone", status: "deleted", lines: [] },
  ];
  const compare = `[git.changes(git.mergeBase("main")), git.file("main", "gone").text(), git.file("main", "added").exists()]`;
  await box.passes(compare, ["git"], { branch: expecting([changes, "g", false], { files, git }) });

  const history = { commits: [{ id: "c", subject: "Third" }, { id: "b", subject: "Second" }, { id: "a" }], tags: { v1: "a" }, refs: { main: "b" } };
  const look = `[git.log({ since: "v1" }).map(({ subject }) => subject), git.tags(), git.mergeBase("main"), git.file("a", "f").text(), git.resolve("x")]`;
  const seen = [["Third", "Second"], [{ name: "v1", commit: "a" }], "b", "old", null];
  await box.passes(look, ["git"], { tagged: expecting(seen, { history, git: { v1: { f: "old" } } }) });
});

test("what a run learnt from git is captured as an example that passes", async (t) => {
  const box = await repository(t, { a: "1\n", same: "s\n", gone: "g\n", unread: "u\n", ".gitignore": "report\n" });
  await box.git("tag", "v1");
  await box.git("checkout", "-q", "-b", "topic");
  await box.commit("Second", { a: "1\n2\n", report: "r\n" });
  rmSync(join(box.project, "gone"));
  const expression = `(() => {
    const base = git.mergeBase("main");
    return [git.changes(base), git.log({ since: base }), git.tags(), git.file("v1", "same").text(), git.file("v1", "no").exists(), file("report").text()];
  })()`;
  const example = await box.captured(expression, ["files", "git"]);
  assert.deepEqual(example.expected.output[0].map(({ path }) => path), ["a", "gone"]);
  assert.ok(!JSON.stringify(example).includes("unread"));
  assert.deepEqual((await box.captured(`git.file("HEAD", "a").text()`, ["git"])).git, { HEAD: { a: "1\n2\n" } });
});

test("files that were only listed are captured as no change", async (t) => {
  const box = await repository(t, { edited: "1\n", read: "r\n", listed: "private\n" });
  box.write("edited", "2\n");
  const { files } = await box.captured(`[glob("*"), git.changes("HEAD"), git.file("HEAD", "read").text()]`, ["files", "git"]);
  assert.deepEqual(files, { edited: "2\n", read: "r\n", listed: "" });
});

test("`skipIgnored` gives git's own list", async (t) => {
  const box = await repository(t, { ".gitignore": "build/\n*.log\n", "a.md": "" });
  for (const path of ["build/tracked.md", "build/made.md", "new.md", "mine.md", "x.log"]) box.write(path, "");
  box.write(join(box.home, ".config/git/ignore"), "mine.md\n");
  await box.git("add", "-f", "build/tracked.md");
  const listed = (await box.git("ls-files", "--cached", "--others", "--exclude-standard")).trim().split("\n").sort();
  assert.deepEqual(await box.value(`glob("**", { skipIgnored: true })`), listed);
  assert.deepEqual(await box.value(`glob(["build/*", "x.log"], { skipIgnored: true })`), ["build/tracked.md"]);
});

test("a commit's text is read in its own encoding", async (t) => {
  const box = await repository(t, { a: "" });
  const message = box.write("../message", Buffer.from("café\n", "latin1"));
  await box.git("-c", "i18n.commitEncoding=ISO-8859-1", "commit", "-q", "--allow-empty", "-F", message);
  assert.equal(await box.value(`git.log()[0].subject`), "café");
});
