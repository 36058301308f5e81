// A library on a small file system of its own, which really runs out of room.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { sandbox } from "../support/sandbox.mjs";

const UNSHARE = ["--map-root-user", "--mount"];

async function fillTheDisk(box) {
  const doubler = (padding) => {
    const examples = { one: { input: { n: 1 }, expected: { status: "completed", output: 2 } } };
    return box.routine("double", { source: `export default ({ n }) => n * 2; //${padding}`, examples });
  };
  const [filler, backup] = ["filler", "backup.jsonl"].map((name) => join(box.state, name));
  const fill = () => assert.throws(() => writeFileSync(filler, Buffer.alloc(8 << 20)), { code: "ENOSPC" });
  const refused = async (...args) => assert.match((await box.json(2, args)).error.message, /full|No space/i);
  const run = () => box.json(0, ["run", "double", "n=4"]);

  fill();
  await refused("save", doubler(""));
  rmSync(filler);
  await box.json(0, ["save", doubler("")]);
  await box.json(0, ["backup", backup]);
  const whole = readFileSync(backup);

  fill();
  const larger = doubler("x".repeat(200_000));
  await refused("save", larger);
  await refused("backup", backup);
  await refused("restore", backup);
  const { output, version, recorded } = await run();
  assert.deepEqual([output, version, recorded], [8, 1, false]);
  assert.deepEqual(readFileSync(backup), whole);

  rmSync(filler);
  assert.equal((await box.json(0, ["save", larger])).version, 2);
  assert.equal((await run()).recorded, true);
  await box.json(0, ["doctor"]);
}

if (process.argv.includes("--unshared")) {
  const box = sandbox();
  mkdirSync(box.state, 0o700);
  execFileSync("mount", ["-t", "tmpfs", "-o", "size=4m,mode=700", "tmpfs", box.state]);
  await fillTheDisk(box).finally(() => {
    execFileSync("umount", [box.state]);
    box.remove();
  });
} else {
  const skip = spawnSync("unshare", [...UNSHARE, "true"]).status !== 0 && "this system gives no mount namespace";
  test("on a full disk, changes are refused, runs answer, and nothing is lost", { skip }, () => {
    const { status, stderr } = spawnSync("unshare", [...UNSHARE, process.execPath, import.meta.filename, "--unshared"], { encoding: "utf8" });
    assert.equal(status, 0, stderr);
  });
}
