import assert from "node:assert/strict";
import { test } from "node:test";

import { lines, starter, windows } from "./support.mjs";

const told = ({ findings }) => findings.map(({ where, detail }) => `${where}: ${detail}`);
const RELEASE = {
  "Cargo.toml": lines("[workspace]", 'members = ["crates/*"]', "[workspace.package]", 'version = "1.2.0-rc.1"'),
  "crates/shop/Cargo.toml": lines("[package]", 'name = "shop"', "version.workspace = true"),
  "crates/tasks/Cargo.toml": lines("[package]", 'name = "tasks"', 'version = "0.0.0"', "publish = false"),
  "Cargo.lock": lines("[[package]]", 'name = "shop"', 'version = "1.2.0-rc.1"'),
  "pyproject.toml": lines("[project]", 'name = "shop"', 'version = "1.2.0rc1"'),
  "package.json": { private: true, version: "0.0.0" },
  "CHANGELOG.md": windows(
    lines(
      "## [Unreleased]",
      "## [1.2.0-rc.1] - 2024-05-01",
      "### Support Python 3.12",
      "- Refunds.",
      "## [1.1.0]",
      "- Carts.",
    ),
  ),
};

async function released(t, files) {
  const project = starter(t, "release-check", { ...RELEASE, ...files });
  await project.commit();
  return project;
}

test("the tag must exist, be at HEAD and hold the working tree", async (t) => {
  const project = await released(t);
  assert.deepEqual(told(await project.notOk()), ["v1.2.0-rc.1: there is no such tag"]);
  await project.ok({ tagged: false });
  await project.git("tag", "--annotate", "--message=Release", "v1.2.0-rc.1");
  assert.deepEqual((await project.ok()).checked, { versions: 4, links: 0 });
  project.write("Cargo.lock", RELEASE["Cargo.lock"].replace("1.2.0-rc.1", "1.1.0"));
  assert.deepEqual(told(await project.notOk()), [
    "Cargo.lock: shop is 1.1.0, not 1.2.0-rc.1",
    "v1.2.0-rc.1: Cargo.lock has changes that the tag lacks",
  ]);
  await project.commit();
  assert.match(told(await project.notOk({ tagged: false }))[1], /another commit/);
});

test("the changelog's entry must be the newest, released and not empty", async (t) => {
  const project = await released(t);
  for (const [text, fault] of [
    [lines("## 1.2.0-rc.10", "- A."), /no entry/],
    [lines("## 1.2.0-rc.1", "### Added", "## 1.1.0", "- A."), /empty/],
    [lines("## 1.2.0-rc.1 (unreleased)", "- A."), /unreleased/],
    [lines("1.3.0", "-----", "- B.", "", "v1.2.0-rc.1", "-----", "- A."), /newest entry is 1.3.0/],
  ]) {
    project.write("CHANGELOG.md", text);
    assert.match(told(await project.notOk({ tagged: false })).join(), fault);
  }
});

test("relative links are followed, but not those in code or comments", async (t) => {
  const page = lines(
    "[a](../CHANGELOG.md#top) [b](my%20notes.txt) [c](<my notes.txt>) [d](/crates) [e](https://example.com/x) [f](#here)",
    "`[g](gone)` <!-- [h](gone) --> [i](../../../issues)",
    "```\n[j](gone)\n```",
    '[![badge](gone.svg)](../Cargo.toml "Title")',
    "[ref]: gone.md",
    '<img width="9" src="gone.png">',
    "[^note]: Prose.",
  );
  const project = await released(t, {
    "docs/guide.md": windows(page),
    "docs/my notes.txt": "",
    ".gitignore": "out\n",
    "out/a.md": "[a](gone)",
  });
  const result = await project.notOk({ tagged: false });
  assert.deepEqual(
    told(result),
    ["6: gone.svg", "7: gone.md", "8: gone.png"].map((link) => `docs/guide.md:${link} leads nowhere`),
  );
  assert.equal(result.checked.links, 8);
});
