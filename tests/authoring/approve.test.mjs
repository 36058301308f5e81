import assert from "node:assert/strict";
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { NEW_SOURCE, OLD_SOURCE, project, TERMS } from "./fixture.mjs";

async function staged(t) {
  const made = await project(t, [], { kind: null });
  const stage = (status, source) => made.propose(status, "--source", made.box.write("new.ts", source));
  const refusal = async (digest, ...more) => (await made.box.json(2, ["approve", digest, ...more])).error.code;
  return { ...made, stage, refusal, review: await stage(0, NEW_SOURCE) };
}

/** Edits the stored proposals, by way of a backup. */
async function tamper(box, edit) {
  const file = join(box.root, "backup.jsonl");
  await box.json(0, ["backup", file]);
  const lines = readFileSync(file, "utf8").split("\n");
  box.write(file, lines.map((line) => (line.includes('"table":"proposals"') ? edit(line) : line)).join("\n"));
  await box.json(0, ["restore", file]);
}

test("a proposal is approved once, however many try, and not again after an undo", async (t) => {
  const { box, review, refusal, version } = await staged(t);
  const racers = await Promise.all(Array.from({ length: 6 }, () => box.run(["approve", review.digest])));
  assert.deepEqual(racers.map((it) => it.status).sort(), [0, 2, 2, 2, 2, 2]);
  assert.equal((await box.json(0, ["history", "errors"])).operations.length, 2);
  await box.json(0, ["undo", "errors"]);
  assert.equal(await refusal(review.digest), "already_approved");
  assert.equal(await version(), 1);
});

test("only the whole digest approves, and only in its own project", async (t) => {
  const { box, review, refusal, version } = await staged(t);
  assert.equal(await refusal(review.id), "bad_request");
  assert.equal(await refusal(review.digest.slice(0, 63)), "not_found");
  box.write("../other/file", "");
  assert.equal(await refusal(review.digest, "--project", join(box.root, "other")), "not_found");
  await box.json(0, ["review", review.id, "--discard"]);
  assert.equal(await refusal(review.digest), "discarded");
  assert.equal(await version(), 1);
});

test("a proposal goes stale when its routine changes", async (t) => {
  const { box, review, refusal, propose } = await staged(t);
  const source = `${OLD_SOURCE}// Edited.\n`;
  await box.json(0, ["save", box.routine("errors", { ...TERMS, source, examples: {} })]);
  assert.equal(await refusal(review.digest), "stale");
  assert.equal((await box.json(0, ["review"])).proposals[0].state, "stale");
  assert.equal((await box.json(0, ["show", "errors"])).source, source);
  assert.equal((await propose(2, "--base-version", "1")).error.code, "stale");
});

test("altered source or an altered verdict is refused", async (t) => {
  const { box, review, stage, refusal, version } = await staged(t);
  const failed = await stage(1, OLD_SOURCE);
  await tamper(box, (line) => line.replace("ERROR|FATAL", "ERROR|FATAL|X").replaceAll('ok\\":false', 'ok\\":true'));
  assert.equal(await refusal(review.digest), "altered");
  assert.equal(await refusal(failed.digest), "altered");
  assert.equal(await version(), 1);
});

test("a proposal survives a backup and restore", async (t) => {
  const { box, review } = await staged(t);
  await tamper(box, (line) => line);
  assert.equal((await box.json(0, ["approve", review.digest])).version, 2);
});

test("a moved project keeps its proposals, which no longer bind it", async (t) => {
  const { box, review } = await staged(t);
  const cwd = join(box.root, "moved");
  renameSync(box.project, cwd);
  await box.json(0, ["relink", box.project], { cwd });
  assert.equal((await box.json(0, ["review", review.id], { cwd })).state, "stale");
});
