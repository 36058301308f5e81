// The manual's links lead somewhere, and the commands and options that it names exist.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { sandbox } from "../support/sandbox.mjs";

const ROOT = join(import.meta.dirname, "../..");
const PAGES = [".", "docs"].flatMap((folder) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(ROOT, folder, name)),
);
const read = (page) => readFileSync(page, "utf8");
const anchor = (heading) => heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-");

test("every link leads to a file and a heading", () => {
  for (const page of PAGES) {
    for (const [link, path, fragment] of read(page).matchAll(/(?<=\w`?)\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      assert.ok(existsSync(target), `${page}: ${link}`);
      if (!fragment) continue;
      const headings = [...read(target).matchAll(/^#+ (.*)/gm)].map(([, text]) => anchor(text));
      assert.ok(headings.includes(fragment), `${page}: ${link}`);
    }
  }
});

test("every command and option exists", async (t) => {
  const box = sandbox(t);
  const uses = PAGES.flatMap((page) => [...read(page).matchAll(/(?:^|`|\$ |\| )clearings (check [a-z]+|[a-z]+)([^`#|\n]*)/gm)]);
  assert.ok(uses.length > 20);
  for (const [use, command, rest] of uses) {
    const help = await box.run([...command.split(" "), "--help"]);
    assert.equal(help.status, 0, use);
    const more = command === "grant" ? (await box.run(["grant", "http", "--help"])).stdout : "";
    for (const option of rest.split(" -- ")[0].match(/(?<= )--[a-z-]+/g) ?? []) assert.ok((help.stdout + more).includes(option), use);
  }
});
