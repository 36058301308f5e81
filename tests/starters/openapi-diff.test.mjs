import assert from "node:assert/strict";
import { test } from "node:test";

import { starter } from "./support.mjs";

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const json = (schema) => ({ content: { "application/json": { schema } } });

/** An API, with its parts at hand for a change. `Order` goes out and holds itself; `Draft` comes in. */
function shop() {
  const Item = {
    type: "object",
    required: ["sku"],
    properties: { sku: { type: "string" }, size: { enum: ["s", "m"] } },
  };
  const Order = { type: "object", properties: { parent: ref("Order"), items: { type: "array", items: ref("Item") } } };
  const Draft = {
    type: "object",
    properties: { note: { type: "string", maxLength: 9 }, count: { type: "integer" }, via: { enum: ["a", "b"] } },
  };
  const get = { parameters: [{ name: "id", in: "path", required: true }], responses: { 200: json(ref("Order")) } };
  const post = { requestBody: json(ref("Draft")), responses: { 201: {} } };
  const paths = { "/orders/{id}": { get }, "/orders": { post } };
  const api = { openapi: "3.0.3", paths, components: { schemas: { Item, Order, Draft } } };
  return { api, paths, get, post, Item, Order, Draft };
}

function edited(t, change) {
  const parts = shop();
  change(parts);
  return starter(t, "openapi-diff", { "old.json": shop().api, "openapi.json": parts.api });
}
const told = (changes) => changes.map(({ at, change }) => `${at}: ${change}`);

for (const [expected, change] of Object.entries({
  ": the operation was removed": ({ paths }) => delete paths["/orders"],
  "query parameter shop: added as required": ({ paths }) =>
    (paths["/orders"].parameters = [{ name: "shop", in: "query", required: true }]),
  "request: became required": ({ post }) => (post.requestBody.required = true),
  "request body.note: became required": ({ Draft }) => (Draft.required = ["note"]),
  "request body.note: maxLength changed from 9 to 5": ({ Draft }) => (Draft.properties.note.maxLength = 5),
  "request body.via: no longer accepts b": ({ Draft }) => Draft.properties.via.enum.pop(),
  "request body: no longer accepts other properties": ({ Draft }) => (Draft.additionalProperties = false),
  "response 201: removed": ({ post }) => (post.responses = {}),
  "response 200 body.items[].size: removed": ({ Item }) => delete Item.properties.size,
  "response 200 body.items[].sku: no longer required": ({ Item }) => delete Item.required,
  "response 200 body.items[].sku: type changed from string to string or null": ({ Item }) =>
    (Item.properties.sku.nullable = true),
  "security: needs other credentials": ({ post }) => (post.security = [{ key: [] }]),
})) {
  test(`breaking: ${expected}`, async (t) => {
    assert.deepEqual(told((await edited(t, change).notOk({ baseline: "old.json" })).breaking), [expected]);
  });
}

for (const [expected, change] of Object.entries({
  "response 200 body.items[].size: may now be l": ({ Item }) => Item.properties.size.enum.push("l"),
  "request body.note: pattern changed": ({ Draft }) => (Draft.properties.note.pattern = "^a"),
  "request body.count: the schema is composed differently": ({ Draft }) =>
    (Draft.properties.count = { oneOf: [{}, {}] }),
  ": servers changed": ({ api }) => (api.servers = [{ url: "/v2" }]),
})) {
  test(`doubtful: ${expected}`, async (t) => {
    assert.deepEqual(told((await edited(t, change).handoff({ baseline: "old.json" })).context.doubtful), [expected]);
  });
}

test("additions, wider requests, prose and new names for references and path parameters are compatible", async (t) => {
  const project = edited(t, ({ api, paths, get, Item, Order, Draft }) => {
    paths["/orders/{order}"] = {
      get: { ...get, summary: "One", parameters: [{ name: "order", in: "path", required: true }] },
      delete: {},
    };
    delete paths["/orders/{id}"];
    api.components.schemas.Line = { ...Item, properties: { ...Item.properties, colour: { type: "string" } } };
    delete api.components.schemas.Item;
    Order.properties.items.items = ref("Line");
    Object.assign(Draft.properties, { count: { type: "number" }, note: { type: "string" }, id: { readOnly: true } });
    Draft.required = ["id"];
  });
  assert.deepEqual(await project.ok({ baseline: "old.json" }), {
    ok: true,
    operations: 3,
    added: 1,
    total: 0,
    breaking: [],
  });
});

test("a revision is the baseline, and what cannot be seen whole is handed off", async (t) => {
  const { api, Order, paths } = shop();
  const project = starter(t, "openapi-diff", { "openapi.json": api });
  await project.commit();
  await project.ok();
  delete paths["/orders"];
  project.write("openapi.json", api);
  assert.equal((await project.notOk()).breaking[0].operation, "POST /orders");
  Order.properties.parent = { $ref: "other.json#/Order" };
  for (const text of [api, JSON.stringify(api).slice(0, 99), { swagger: "2.0", paths }]) {
    project.write("openapi.json", text);
    await project.handoff();
  }
});
