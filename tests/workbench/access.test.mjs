import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { project } from "../authoring/fixture.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { launch } from "./fixture.mjs";

const PAGES = fileURLToPath(new URL("../../web-ui/src", import.meta.url));
const RUN = { name: "errors", input: { path: "app.log" } };

test("the API needs the token and the exact host, and a change the page's origin", async (t) => {
  const { box } = await project(t, [], { kind: null });
  box.write("app.log", "ERROR a\nERROR b\n");
  const { url, port, token, call } = await launch(box);
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/#token=[0-9a-f]{64}$/);

  const refusals = [
    [{ authorization: null }, 401, "unauthorized"],
    [{ authorization: `Bearer ${token.slice(1)}` }, 401, "unauthorized"],
    [{ authorization: token }, 401, "unauthorized"],
    [{ host: `localhost:${port}` }, 403, "wrong_host"],
    [{ origin: "http://127.0.0.1" }, 403, "wrong_origin"],
    [{ origin: "null" }, 403, "wrong_origin"],
  ];
  for (const [headers, status, code] of refusals) {
    for (const refused of [await call("/api/library", undefined, headers), await call("/api/run", RUN, headers)]) {
      assert.deepEqual([refused.status, refused.json().error.code], [status, code]);
    }
  }
  assert.equal((await call("/api/run", RUN, { origin: null })).status, 403);

  assert.equal((await call("/api/library")).json().routines[0].name, "errors");
  assert.deepEqual((await call("/api/run", RUN)).json().output, { errors: 2 });
  assert.deepEqual((await box.json(0, ["show", "errors"])).counts, { reuse: 0, test: 1, unclassified: 0 });
  assert.equal(statSync(join(box.state, "workbench")).mode & 0o777, 0o700);
});

test("a bad request is refused by its cause, and none widens what a routine may read", async (t) => {
  const { box } = await project(t, [], { kind: null });
  const { call } = await launch(box);
  const cases = [
    ["/api/run", "{", 400, /EOF/],
    ["/api/run", { ...RUN, purpose: "reuse" }, 400, /unknown field `purpose`/],
    ["/api/run", { name: "absent" }, 404, /absent/],
    ["/api/propose", { name: "errors", change: "More.", capabilities: ["git"] }, 400, /unknown field `capabilities`/],
    ["/api/control", { name: "errors", action: "remove", revision: 7 }, 409, /errors/],
    ["/api/grant", {}, 404, /nothing at that address/],
    ["/api/library?limit=many", undefined, 400, /digit/],
  ];
  for (const [path, body, status, cause] of cases) {
    const refused = await call(path, body);
    assert.equal(refused.status, status, refused.text);
    assert.match(refused.json().error.message, cause);
  }
  assert.equal((await call("/api/run", "", { "content-length": 5 << 20 })).status, 413);
  const outside = box.write("../outside.log", "ERROR a\n");
  assert.equal((await call("/api/run", { name: "errors", input: { path: outside } })).json().error.code, "denied");
});

test("the pages are embedded whole, under 150 KB, and name nothing outside", async (t) => {
  const { call } = await launch(sandbox(t));
  const paths = readdirSync(PAGES, { recursive: true }).filter((path) => path.includes("."));
  const sheet = (await call("/theme.css")).text;
  let bytes = sheet.indexOf("/*");
  for (const path of paths) {
    const { text, headers } = await call(`/${path}`, undefined, { authorization: null });
    assert.equal(text, readFileSync(join(PAGES, path), "utf8"));
    assert.match(headers["content-security-policy"], /^default-src 'none'; script-src 'self';/);
    assert.doesNotMatch(text, /https?:\/\/(?!www\.w3\.org\/2000\/svg|127)/, path);
    if (path.endsWith(".css")) assert.doesNotMatch(text, /#[0-9a-f]{3,8}\b|rgba?\(|hsla?\(|url\(/, path);
    if (path.endsWith(".css")) assert.ok(sheet.includes(text), path);
    bytes += Buffer.byteLength(text);
  }
  assert.ok(paths.length > 20 && bytes < 150_000, `${bytes} bytes`);
});

test("the first page preloads exactly the modules that it imports", () => {
  const found = (path, pattern) => [...readFileSync(join(PAGES, path), "utf8").matchAll(pattern)].map((match) => join(path, "..", match[1]));
  const imported = new Set(["main.js"]);
  for (const path of imported) found(path, /^import .* from "(.*)"/gm).forEach((it) => imported.add(it));
  assert.deepEqual(new Set(["main.js", ...found("index.html", /"modulepreload" href="(.*?)"/g)]), imported);
});

test("the library comes in pages, and a search is plain text", async (t) => {
  const box = sandbox(t);
  const saved = { alpha: "Über 100% of [it]", beta: "Follows alpha", gamma: "Third" };
  const examples = { one: { input: {}, expected: { status: "completed", output: 1 } } };
  for (const [name, description] of Object.entries(saved)) {
    await box.json(0, ["save", box.routine(name, { description, source: "export default () => 1;", examples })]);
  }
  const { call } = await launch(box);
  const page = async (query) => {
    const { routines, next } = (await call(`/api/library?${new URLSearchParams(query)}`)).json();
    return [routines.filter(({ origin }) => origin === "own").map(({ name }) => name), next];
  };
  assert.deepEqual(await page({ limit: 2 }), [["alpha", "beta"], 2]);
  assert.deepEqual(await page({ limit: 2, offset: 2 }), [["gamma"], null]);
  assert.deepEqual(await page({ query: "ALPHA" }), [["alpha", "beta"], null]);
  assert.deepEqual(await page({ query: "über [it] %" }), [["alpha"], null]);
  assert.deepEqual(await page({ query: "*" }), [[], null]);
  const names = ({ routines }) => routines.map(({ name }) => name).sort();
  assert.deepEqual(names((await call("/api/library")).json()), names(await box.json(0, ["list"])));
});
