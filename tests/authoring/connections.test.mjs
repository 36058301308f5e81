import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { answer, KEY, NEW_SOURCE, project, WRONG_SOURCE } from "./fixture.mjs";

const GOOD = answer(NEW_SOURCE);

test("each API is spoken as it expects, and its counters are brought to one meaning", async (t) => {
  const script = [{ text: GOOD, usage: { input: 100, cacheRead: 40, cacheWrite: 10, output: 20, reasoning: 5 } }];
  const openai = await project(t, script);
  assert.equal((await openai.propose(0)).spent.input_tokens, 100);
  const chat = openai.model.requests[0];
  assert.deepEqual([chat.api, chat.headers.authorization], ["chat", `Bearer ${KEY}`]);
  assert.deepEqual(chat.body.response_format.json_schema.schema.required, ["source", "questions"]);

  const anthropic = await project(t, script, { kind: "anthropic" });
  assert.equal((await anthropic.propose(0)).spent.input_tokens, 150);
  const { api, headers, body } = anthropic.model.requests[0];
  assert.deepEqual([api, headers["x-api-key"], headers["anthropic-version"]], ["messages", KEY, "2023-06-01"]);
  assert.deepEqual([body.max_tokens, body.output_config.format.schema.additionalProperties], [16000, false]);
});

for (const [kind, stop] of [["openai", "length"], ["anthropic", "max_tokens"]]) {
  test(`${kind}: prose and a cut-off answer are repaired, and fenced source is taken`, async (t) => {
    const fenced = `Here you are:\n\`\`\`ts\n${NEW_SOURCE}\`\`\`\n`;
    const { model, propose } = await project(t, ["Happy to help!", { text: GOOD, stop }, fenced], { kind });
    const review = await propose(0);
    assert.deepEqual([review.source, review.spent.requests], [NEW_SOURCE, 3]);
    assert.match(model.requests[1].text, /not one JSON object/);
    assert.match(model.requests[2].text, /cut off/);
  });

  test(`${kind}: a refusal or an exhausted quota ends the work at once`, async (t) => {
    const error = kind === "openai" ? { type: "insufficient_quota" } : { details: { error_code: "enforced_spend_limit_reached" } };
    const { model, propose, allowance } = await project(t, [{ refusal: "No." }, { status: 429, body: { error } }], { kind });
    assert.match((await propose(1)).error.message, /declined/);
    assert.match((await propose(1)).error.hint, /credit/);
    assert.deepEqual([model.requests.length, (await allowance()).requests_left], [2, 18]);
  });
}

test("nothing is staged when no answer holds source", async (t) => {
  const { box, model, propose } = await project(t, () => "I would rather talk about it.");
  assert.equal((await propose(1)).error.code, "model_failed");
  assert.deepEqual([model.requests.length, await box.json(0, ["review"])], [3, { proposals: [] }]);
});

test("Retry-After is waited for, and the retry counts", async (t) => {
  const times = [];
  const timed = (reply) => () => (times.push(performance.now()), reply);
  const { propose } = await project(t, [timed({ status: 429, headers: { "retry-after": "2" } }), timed(GOOD)]);
  assert.equal((await propose(0)).spent.requests, 2);
  assert.ok(times[1] - times[0] >= 1900);
});

test("retries are bounded, in number and in waiting", async (t) => {
  const busy = { status: 503, headers: { "retry-after-ms": "1" } };
  const { model, propose } = await project(t, [busy, busy, busy, { status: 429, headers: { "retry-after": "3600" } }]);
  assert.match((await propose(1)).error.message, /requests made: 3.*503/);
  assert.match((await propose(1)).error.hint, /3600 s/);
  assert.equal(model.requests.length, 4);
});

test("source that was paid for is kept when its repair fails", async (t) => {
  const { propose } = await project(t, [answer(WRONG_SOURCE), { status: 400, text: "Too long." }]);
  const review = await propose(1);
  assert.equal(review.source, WRONG_SOURCE);
  assert.match(review.notices.join(), /Repairs stopped early.*Too long/);
});

test("a hang ends at the timeout", async (t) => {
  const { propose, allowance } = await project(t, () => ({ hang: true }), { options: ["--timeout", "1"] });
  assert.match((await propose(1)).error.message, /did not answer within 1 s/);
  assert.equal((await allowance()).today.unreported, 1);
});

test("a redirect is not followed, and a page that is not the API is named", async (t) => {
  const { model, propose } = await project(t, [{ status: 307, headers: { location: "/v1/messages" } }, { body: "<html>" }]);
  assert.match((await propose(1)).error.message, /307/);
  assert.match((await propose(1)).error.message, /Check the URL/);
  assert.equal(model.requests.length, 2);
});

test("the key is never stored or shown, even when the provider echoes it", async (t) => {
  const { box, proposal } = await project(t, [{ status: 401, text: `Bad key ${KEY}` }, answer(NEW_SOURCE, [KEY])]);
  const outputs = [await box.run(proposal), await box.run(proposal), await box.run(["connect"])];
  assert.deepEqual(outputs.map((it) => it.status), [1, 0, 0]);
  assert.match(outputs[0].stderr, /Check the key in MODEL_KEY/);
  const files = readdirSync(box.state).map((name) => readFileSync(join(box.state, name), "latin1"));
  assert.ok(!JSON.stringify([outputs, files]).includes(KEY));
});

test("a missing key, or a removed connection, sends nothing and costs nothing", async (t) => {
  const { box, model, proposal, propose, allowance } = await project(t);
  assert.match((await box.json(2, proposal, { env: { MODEL_KEY: "" } })).error.message, /MODEL_KEY is not set/);
  await box.json(0, ["connect", "--remove"]);
  assert.equal((await propose(2)).error.code, "no_connection");
  assert.deepEqual([model.requests.length, (await allowance()).requests_left], [0, 20]);
});

test("connect refuses what would store a secret or not be kept to", async (t) => {
  const { box, model } = await project(t);
  const before = await box.json(0, ["connect"]);
  for (const [args, cause] of [
    [["--key-env", "sk-hunter2"], /never the key itself/],
    [["openai", "--model", "m", "--url", `${model.url}?key=hunter2`], /no query/],
    [["openai", "--model", "m", "--url", model.url.replace("//", "//me:hunter2@")], /password/],
    [["openai", "--url", model.url], /--model/],
    [["--url", model.url], /name its kind/],
    [["--spend-limit", "1"], /price is not known/],
    [["--spend-limit", "NaN"], /number of US dollars/],
  ]) {
    const { error } = await box.json(2, ["connect", ...args]);
    assert.match(error.message, cause);
    assert.doesNotMatch(JSON.stringify(error), /hunter2/);
  }
  assert.deepEqual((await box.json(0, ["connect"])).connection, before.connection);
});
