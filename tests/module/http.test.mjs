import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { listen } from "../support/site.mjs";
import { expecting, problems, returning, swallowing, world } from "./support.mjs";

const TOKEN = "dummy-4f9a1c77e2";

/** A server on loopback that notes each request. */
async function serve(t, reply) {
  const requests = [];
  const url = await listen(t, (request, response) => {
    requests.push({ method: request.method, url: request.url, authorization: request.headers.authorization });
    reply(request, response);
  });
  return { requests, url };
}

/** A project in which `http:api` is such a server. */
async function granted(t, reply, ...options) {
  const [box, server] = [world(t), await serve(t, reply)];
  await box.json(0, ["grant", "http", "api", `${server.url}/builds?team=a`, ...options]);
  return { ...box, ...server };
}

test("a request has the granted URL, the listed keys and the host's token, and is sent once", async (t) => {
  const box = await granted(t, (_, response) => response.end("id,state\n1,ok\n"), "--query", "branch,page", "--token-env", "CI_AUTH");
  const proxy = await serve(t, (_, response) => response.end());
  const expression = `[http.get("api", { page: 2, branch: "a&team=b #" }).csv().toArray(), http.get("api", { branch: "a&team=b #", page: "2" }).size]`;
  const result = await box.result(0, expression, { env: { CI_AUTH: TOKEN, HTTP_PROXY: proxy.url, ALL_PROXY: proxy.url } });
  assert.deepEqual([result.output, result.receipt.paths], [[[{ id: "1", state: "ok" }], 14], ["http:api"]]);
  assert.deepEqual(box.requests, [{ method: "GET", url: "/builds?team=a&branch=a%26team%3Db+%23&page=2", authorization: `Bearer ${TOKEN}` }]);
  assert.deepEqual(proxy.requests, []);
});

test("nothing is sent for an unlisted key, a missing token or a revoked grant", async (t) => {
  const box = await granted(t, (_, response) => response.end(), "--query", "page", "--token-env", "CI_AUTH");
  const env = { CI_AUTH: TOKEN };
  await box.fails(`http.get("api", { team: "b" })`, "denied", ["`team`", "--query"], { env });
  await box.fails(`http.get("api")`, "read_failed", ["CI_AUTH"]);

  const examples = { empty: expecting("", { http: { api: [{ body: "" }] } }) };
  await box.json(0, ["save", box.routine("fetch", { source: returning(`http.get("api").text()`), capabilities: ["http:api"], examples })]);
  await box.json(0, ["revoke", "http", "api"]);
  const { error } = await box.json(1, ["run", "fetch"], { env });
  assert.deepEqual([error.code, error.hint.includes("grant http api")], ["denied", true]);
  assert.deepEqual(box.requests, []);
});

test("a grant is refused unless it is HTTPS or loopback, and free of secrets", async (t) => {
  const box = world(t);
  const grant = (status, ...args) => box.json(status, ["grant", "http", "api", ...args]);
  await grant(2, "http://example.invalid/");
  await grant(2, "file:///");
  assert.ok(!JSON.stringify(await grant(2, `https://user:${TOKEN}@example.invalid/`)).includes(TOKEN));
  assert.ok(!JSON.stringify(await grant(2, "https://example.invalid/", "--token-env", TOKEN)).includes(TOKEN));
  await grant(2, "https://example.invalid/?team=a", "--query", "team");
  assert.deepEqual((await grant(0, "https://example.invalid/", "--query", "a")).http, { api: { url: "https://example.invalid/", query: ["a"] } });
});

test("a reply that repeats the token shows it to neither the routine nor the library", async (t) => {
  const box = await granted(t, (request, response) => response.end(request.headers.authorization), "--token-env", "CI_AUTH");
  const result = await box.result(0, `[...http.get("api").text()].join("")`, { env: { CI_AUTH: TOKEN } });
  assert.deepEqual([result.output, problems(result)], ["Bearer [redacted]", ["left_out http:api"]]);
  const kept = readdirSync(box.state, { withFileTypes: true }).filter((entry) => entry.isFile());
  assert.ok(kept.length > 0 && kept.every(({ name }) => !readFileSync(join(box.state, name)).includes(TOKEN)));
});

test("an error, a redirect, a cut reply and an endless one are failed reads", async (t) => {
  const elsewhere = await serve(t, (_, response) => response.end("moved"));
  const pour = (response) => response.write(Buffer.alloc(1 << 20), (error) => error || pour(response));
  const replies = {
    error: (response) => response.writeHead(503).end("[]"),
    redirect: (response) => response.writeHead(302, { location: elsewhere.url }).end(),
    short: (response) => response.writeHead(200, { "content-length": 100 }).write("1\n2\n", () => response.destroy()),
    chunked: (response) => response.write("1\n2\n", () => response.destroy()),
    endless: pour,
    silent: () => {},
  };
  const box = await granted(t, (request, response) => replies[request.url.split("=").at(-1)](response), "--query", "reply");
  const count = (reply) => `http.get("api", { reply: "${reply}" }).lines().count()`;
  const causes = { error: "503", redirect: "no redirect", short: "cut short", chunked: "cut short", endless: "64 MiB" };
  for (const [reply, cause] of Object.entries(causes)) await box.fails(count(reply), "read_failed", [cause]);
  await box.result(3, swallowing(count("error")));
  await box.fails(count("silent"), "timeout", [], { args: ["--wall-ms", "500"] });
  assert.deepEqual(elsewhere.requests, []);
});

test("replies are captured, and an example sends nothing", async (t) => {
  const box = await granted(t, (request, response) => response.end(JSON.stringify(request.url.slice(-1))), "--query", "page");
  const pages = `[1, 2].map((page) => http.get("api", { page }).json())`;
  const { http } = await box.captured(pages, ["http:api"]);
  assert.deepEqual(http, { api: [{ query: { page: "1" }, body: '"1"' }, { query: { page: "2" }, body: '"2"' }] });

  const api = [{ query: { page: 2 }, body: { n: 2 } }, { query: { page: 1 }, body: [1] }];
  await box.passes(pages, ["http:api"], { written: expecting([[1], { n: 2 }], { http: { api } }) });
  assert.equal(box.requests.length, 2);
});
