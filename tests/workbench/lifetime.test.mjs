import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readFileSync, renameSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { answer, CHANGE, NEW_SOURCE, project, WITHHELD } from "../authoring/fixture.mjs";
import { connect } from "../support/mcp.mjs";
import { until } from "../support/processes.mjs";
import { BINARY, sandbox } from "../support/sandbox.mjs";
import { client, launch } from "./fixture.mjs";

test("callers who ask at once share one server, and another project has its own", async (t) => {
  const box = sandbox(t);
  const links = await Promise.all([launch(box), launch(box), launch(box)]);
  assert.equal(new Set(links.map(({ url }) => url)).size, 1);
  box.write("../other/README", "");
  const other = await launch(box, ["--project", join(box.root, "other")]);
  assert.equal((await other.call("/api/library", undefined, { authorization: `Bearer ${links[0].token}` })).status, 401);
  assert.deepEqual([await links[0].pulse(), await other.pulse()], [200, 200]);
});

test("background refreshes and refused requests do not keep a server alive", async (t) => {
  const { call, pulse } = await launch(sandbox(t), ["--idle-seconds", "1"]);
  await until(async () => {
    await call("/api/library", undefined, { authorization: null }).catch(() => {});
    return (await pulse()) === 0;
  });
  await assert.rejects(call("/"), { code: "ECONNREFUSED" });
});

test("a change of grants ends the link, but a proposal under way still finishes", async (t) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const { box, model } = await project(t, [() => held]);
  const old = await launch(box);
  const proposing = old.call("/api/propose", { name: "errors", change: CHANGE, examples: { fatal: WITHHELD } });
  await model.received(1);
  await box.json(0, ["grant", "secret", ".env"]);
  assert.equal((await old.call("/api/library")).json().error.code, "expired");

  release(answer(NEW_SOURCE));
  const { result } = JSON.parse((await proposing).text.trim().split("\n").at(-1));
  await until(async () => (await old.pulse()) === 0);
  const fresh = await launch(box);
  assert.notEqual(fresh.token, old.token);
  assert.equal((await fresh.call("/api/approve", { digest: result.digest })).json().version, 2);
});

test("a server that lacks the key gives way to one that has it, and not the reverse", async (t) => {
  const { box } = await project(t);
  const keyless = { env: { MODEL_KEY: "" } };
  const ready = async ({ call }) => (await call("/api/authoring")).json().ready;
  const first = await launch(box, [], keyless);
  assert.equal(await ready(first), false);
  const second = await launch(box);
  assert.equal(await ready(second), true);
  assert.notEqual(await first.pulse(), 200);
  assert.equal((await launch(box, [], keyless)).url, second.url);
});

test("after the binary is replaced, the next link comes from the new build", async (t) => {
  const box = sandbox(t);
  const installed = join(box.root, "clearings");
  const install = () => {
    copyFileSync(BINARY, `${installed}.new`);
    renameSync(`${installed}.new`, installed);
  };
  install();
  const agent = await connect(installed, { cwd: box.project, env: box.env });
  const link = async () => client((await agent.call("workbench")).body.url);
  const old = await link();
  assert.equal((await link()).url, old.url);

  install();
  const fresh = await link();
  assert.notEqual(fresh.token, old.token);
  assert.notEqual(await old.pulse(), 200);
  await agent.close();
  assert.equal(await fresh.pulse(), 200);
  assert.equal(JSON.parse((await box.program(installed, ["workbench", "--json"])).stdout).url, fresh.url);
});

test("a port that is taken is named, and --foreground serves at one that is free", async (t) => {
  const box = sandbox(t);
  const detached = await launch(box);
  const holder = createServer();
  await once(holder.listen(0, "127.0.0.1"), "listening");
  const port = String(holder.address().port);
  const refused = await box.json(2, ["workbench", "--port", port]).finally(() => holder.close());
  assert.match(refused.error.message, new RegExp(`port ${port}`));
  assert.equal(await detached.pulse(), 200);

  const server = spawn(BINARY, ["workbench", "--json", "--foreground", "--port", port], { cwd: box.project, env: box.env });
  t.after(() => server.kill());
  const [line] = await once(createInterface({ input: server.stdout }), "line");
  const front = client(JSON.parse(line).url);
  assert.deepEqual([front.port, await front.pulse(), (await launch(box)).url], [port, 200, front.url]);
  const exited = once(server, "exit");
  await front.call("/api/stop", {});
  assert.equal((await exited)[0], 0);
});

test("--open keeps the token out of the browser's arguments", async (t) => {
  const box = sandbox(t);
  const seen = join(box.root, "seen");
  const browser = box.write("../browser", `#!/bin/sh\nprintf %s "$*" > '${seen}.new' && mv '${seen}.new' '${seen}'\n`);
  await box.program("chmod", ["+x", browser]);
  const { url, token } = await launch(box, ["--open"], { env: { BROWSER: browser } });
  await until(() => existsSync(seen));
  const argument = readFileSync(seen, "utf8");
  assert.ok(!argument.includes(token) && readFileSync(argument, "utf8").includes(url));
});

test("the demo ends in a workbench that shows its routine", async (t) => {
  const box = sandbox(t);
  const { url } = await box.json(0, ["demo"], { env: { TMPDIR: box.root } });
  const { history } = (await client(url).call("/api/routines/error-count")).json();
  assert.deepEqual(history.operations.map(({ action }) => action), ["save", "save", "undo"]);
});
