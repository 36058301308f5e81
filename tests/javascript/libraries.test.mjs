// Real libraries from npm, pasted into a routine, give what they give on Node.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { sandbox } from "../support/sandbox.mjs";
import { attempt, onNode, routine } from "./support.mjs";

const read = (path) => readFileSync(new URL(`../../node_modules/${path}`, import.meta.url), "utf8");
const quoted = (path) => JSON.stringify(read(path));

/** Compares the JSON text of `expression`, in which `library` is the bundle's exports. */
async function assertSame(t, bundle, expression) {
  const setup = `const library = ((exports, module = { exports }) => {\n${read(bundle)}\nreturn module.exports;\n})({});`;
  const json = `JSON.stringify(${expression})`;
  const { output, error } = await attempt(sandbox(t), routine(setup, json));
  assert.equal(error, undefined);
  assert.deepEqual(JSON.parse(output), JSON.parse(onNode(setup, json)));
}

test("compare-versions gives Node's answers to the examples in its README", async (t) => {
  const examples = read("compare-versions/README.md").match(/^(compareVersions|compare|satisfies|validate|validateStrict)\(.*\)(?=;)/gm);
  assert.ok(examples.length > 10);
  const versions = `["1.10.0", "v1.2", "1.2.0-rc.10", "1.2.0-rc.9", "1.2.0-beta+5", "1.x", "25.0.1364.126"]`;
  const calls = examples.map((example) => `library.${example}`);
  await assertSame(t, "compare-versions/lib/umd/index.js", `[${calls}, ${versions}.sort(library.compareVersions)]`);
});

test("diff compares and patches its own README as on Node", async (t) => {
  const expression = `((before, after) => [
    ["diffChars", "diffWords", "diffWordsWithSpace", "diffSentences", "diffCss"].map((name) => library[name](before.slice(0, 900), after.slice(0, 900))),
    library.diffLines(before, after),
    library.diffJson(JSON.parse(${quoted("diff/package.json")}), JSON.parse(${quoted("marked/package.json")})),
    [library.createPatch("README.md", before, after)].map((patch) => [patch, library.parsePatch(patch), library.applyPatch(before, patch)]),
  ])(...[${quoted("diff/README.md")}].flatMap((text) => [text, text.replaceAll("text", "prose ✓")]))`;
  await assertSame(t, "diff/dist/diff.js", expression);
});

test("marked renders the three libraries' documents as on Node", async (t) => {
  const documents = ["marked/README.md", "marked/man/marked.1.md", "diff/README.md", "compare-versions/README.md"].map(quoted);
  await assertSame(t, "marked/lib/marked.umd.js", `[${documents}].map((text) => [library.parse(text), library.lexer(text)])`);
});
