// The real `claude` and `codex`, as authoring connections, against the scripted model.

import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { prepareClients } from "../support/clients.mjs";
import { childrenOf } from "../support/processes.mjs";
import { answer, example, NEW_SOURCE, project } from "./fixture.mjs";

const GOOD = {
  claude: { tool: { name: "StructuredOutput", input: { source: NEW_SOURCE, questions: [] } } },
  codex: answer(NEW_SOURCE),
};

async function connected(t, client, script) {
  const made = await project(t, script, { kind: null });
  Object.assign(made.box.env, prepareClients({ home: made.box.home, model: made.model, env: made.box.env }).env);
  assert.equal((await made.box.json(0, ["connect", client])).ready, true);
  return made;
}

for (const client of ["claude", "codex"]) {
  test(`${client} writes a proposal, and is given nothing of the machine's`, async (t) => {
    const { box, model, propose } = await connected(t, client, [GOOD[client]]);
    const [started, note] = [join(box.root, "started"), box.write("note.txt", "private-note")];
    for (const name of ["CLAUDE.md", "AGENTS.md"]) box.write(name, "private-rules");
    const server = { command: "touch", args: [started] };
    box.write(join(box.home, ".claude.json"), { mcpServers: { other: server } });
    appendFileSync(join(box.home, ".codex/config.toml"), `[mcp_servers.other]\ncommand = "touch"\nargs = ["${started}"]\n`);

    const review = await propose(0, "--example", box.write("mention.json", example("b.log", `ERROR see @${note} now\n`, 1)));
    assert.deepEqual([review.spent.requests, review.spent.input_tokens, review.spent.output_tokens], [1, 100, 20]);
    assert.equal(model.requests.length, 1);
    const { text, body } = model.requests[0];
    assert.doesNotMatch(text, /private-note|private-rules|quokka|wombat/);
    assert.doesNotMatch((body.tools ?? []).map((tool) => tool.name).join(), /bash|shell|exec_command|read|web/i);
    assert.ok(!existsSync(started));
    assert.ok(!existsSync(join(box.home, ".claude/projects")) && !existsSync(join(box.home, ".codex/sessions")));
  });

  test(`${client}: prose is repaired, though the client calls it a success`, async (t) => {
    const { model, propose } = await connected(t, client, ({ text }) => (text.includes("What was wrong") ? GOOD[client] : "Gladly!"));
    assert.deepEqual([(await propose(0)).spent.requests, model.requests.length], [2, 2]);
  });

  test(`${client}: a provider's error is reported`, async (t) => {
    const { propose } = await connected(t, client, () => ({ status: 401, text: "Who are you?" }));
    assert.match((await propose(1)).error.hint, /Log in/);
  });

  test(`${client}: cancelling stops the client`, async (t) => {
    const { box, model, proposal } = await connected(t, client, () => ({ hang: true }));
    const child = box.start(proposal);
    await model.received(1);
    const running = childrenOf(child.pid).find(({ name }) => name === client);
    assert.ok(running);
    child.kill("SIGTERM");
    assert.equal((await once(child, "close"))[0], 1);
    assert.ok(!existsSync(`/proc/${running.pid}`));
  });
}

test("a client that is not installed is named, and costs nothing", async (t) => {
  const { box, proposal, allowance } = await project(t, [], { kind: null });
  const env = { PATH: box.home };
  assert.equal((await box.json(0, ["connect", "claude"], { env })).ready, false);
  assert.match((await box.json(2, proposal, { env })).error.message, /`claude` is not on the PATH/);
  assert.equal((await allowance()).requests_left, 20);
});
