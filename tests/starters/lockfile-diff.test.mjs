import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { fixture, starter, windows } from "./support.mjs";

const told = ({ changes }) =>
  changes.map(({ name, kind, from, to, major }) => `${name} ${kind} ${from} > ${to}${major ? " major" : ""}`);
const NODE = [
  "is-number upgraded 6.0.0 > 7.0.0 major",
  "@types/ms removed 0.7.31 > ",
  "isarray added  > 2.0.5",
  "ms changed 2.1.2 > 2.0.0,2.1.2",
];

for (const [path, sample, expected] of [
  ["package-lock.json", "npm-*.json", NODE],
  ["web/package-lock.json", "npm1-*.json", NODE],
  ["pnpm-lock.yaml", "pnpm-*.yaml", NODE],
  ["uv.lock", "uv-*.lock", ["idna upgraded 3.6 > 3.10", "iniconfig added  > 2.0.0", "six removed 1.16.0 > "]],
  ["Cargo.lock", "cargo-*.lock", ["money upgraded 0.9.0 > 0.10.0 major"]],
]) {
  test(`${sample} is compared with a revision`, async (t) => {
    const version = (when) => fixture(`locks/${sample.replace("*", when)}`);
    const project = starter(t, "lockfile-diff", { [path]: version("before") });
    await project.commit();
    assert.equal((await project.ok()).total, 0);
    project.write(path, windows(version("after")));
    assert.deepEqual(told(await project.ok()), expected);
    await project.commit();
    assert.deepEqual(told(await project.ok({ path, rev: "HEAD~1" })), expected);
  });
}

const crates = (...packages) =>
  packages
    .map(
      ([name, version, checksum = "aa"]) =>
        `[[package]]\nname = "${name}"\nversion = "${version}"\nchecksum = "${checksum}"\n`,
    )
    .join("\n");

test("one of several versions moves, a pre-release precedes its release, and a new checksum shows", async (t) => {
  const project = starter(t, "lockfile-diff", {
    "Cargo.lock": crates(["a", "1.0.0"], ["a", "2.0.0"], ["b", "1.0.0"], ["c", "1.0.0"]),
  });
  await project.commit();
  project.write("Cargo.lock", crates(["a", "1.0.0"], ["a", "2.1.0"], ["b", "1.0.0-rc.1"], ["c", "1.0.0", "bb"]));
  assert.deepEqual(told(await project.ok()), [
    "b downgraded 1.0.0 > 1.0.0-rc.1",
    "c repinned 1.0.0 > 1.0.0",
    "a upgraded 1.0.0,2.0.0 > 1.0.0,2.1.0",
  ]);
});

test("a new and a deleted lockfile count whole, and an unreadable one is handed off", async (t) => {
  const project = starter(t, "lockfile-diff", { "yarn.lock": "" });
  await project.commit();
  await project.handoff();
  await project.handoff({ path: "yarn.lock" });
  await project.handoff({ path: "Cargo.lock" });
  project.write("Cargo.lock", crates(["a", "1.0.0"]));
  assert.deepEqual((await project.ok()).counts, { added: 1 });
  await project.commit();
  project.write("Cargo.lock", "");
  await project.handoff();
  rmSync(join(project.project, "Cargo.lock"));
  assert.deepEqual((await project.ok()).counts, { removed: 1 });
});

test("a changed lockfile of another kind is named, beside a known one too", async (t) => {
  const project = starter(t, "lockfile-diff", { "Cargo.lock": crates(["a", "1.0.0"]), "web/yarn.lock": "a@1" });
  await project.commit();
  project.write("web/yarn.lock", "a@2");
  assert.deepEqual((await project.handoff()).context.unread, ["web/yarn.lock"]);
  project.write("Cargo.lock", crates(["a", "1.0.1"]));
  const { total, unread } = await project.ok();
  assert.deepEqual([total, unread], [1, ["web/yarn.lock"]]);
});
