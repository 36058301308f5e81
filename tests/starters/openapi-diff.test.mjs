import assert from "node:assert/strict";
import { test } from "node:test";

import { starter } from "./support.mjs";

const BASELINE = { baseline: "old.json" };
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

/** `prepare` shapes both versions, and `change` then makes the new one. */
function edited(t, change, prepare = () => {}) {
  const [old, parts] = [shop(), shop()];
  [old, parts].forEach(prepare);
  change(parts);
  return starter(t, "openapi-diff", { "old.json": old.api, "openapi.json": parts.api });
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
  "response 200 body.parent: type changed from object to object or null": ({ Order }) =>
    (Order.properties.parent = { anyOf: [ref("Order"), { type: "null" }] }),
})) {
  test(`breaking: ${expected}`, async (t) => {
    assert.deepEqual(told((await edited(t, change).notOk(BASELINE)).breaking), [expected]);
  });
}

for (const [expected, change] of Object.entries({
  "response 200 body.items[].size: may now be l": ({ Item }) => Item.properties.size.enum.push("l"),
  "request body.note: pattern changed": ({ Draft }) => (Draft.properties.note.pattern = "^a"),
  "request body.count: the schema is composed differently": ({ Draft }) =>
    (Draft.properties.count = { oneOf: [{}, {}] }),
  "request body: `required` is not a list": ({ Draft }) => (Draft.required = true),
  ": servers changed": ({ api }) => (api.servers = [{ url: "/v2" }]),
})) {
  test(`doubtful: ${expected}`, async (t) => {
    assert.deepEqual(told((await edited(t, change).handoff(BASELINE)).context.doubtful), [expected]);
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
  assert.deepEqual(await project.ok(BASELINE), {
    ok: true,
    operations: 3,
    added: 1,
    total: 0,
    breaking: [],
  });
});

test("null is seen where a schema has no type of its own", async (t) => {
  const project = edited(
    t,
    ({ Order, Draft }) => {
      Order.properties.parent.nullable = Order.properties.due.nullable = true;
      delete Draft.properties.item.nullable;
    },
    ({ Order, Draft }) => {
      Order.properties.parent = { allOf: [ref("Order")] };
      Order.properties.due = { oneOf: [{ type: "string" }, { type: "integer" }] };
      Draft.properties.item = { allOf: [ref("Item"), {}], nullable: true };
    },
  );
  assert.deepEqual(told((await project.notOk(BASELINE)).breaking), [
    "response 200 body.parent: type changed from object to object or null",
    "response 200 body.due: may now be null",
    "request body.item: no longer accepts null",
  ]);
});

test("a wrapped reference, a request that takes null and a header in another case are compatible", async (t) => {
  const project = edited(
    t,
    ({ Order, Draft, post }) => {
      Order.properties.parent = { allOf: [ref("Order")], description: "The first order." };
      Draft.properties.count = { anyOf: [{ type: "integer" }, { type: "null" }] };
      post.responses[201].headers = { location: {} };
    },
    ({ post }) => (post.responses[201].headers = { Location: {} }),
  );
  assert.equal((await project.ok(BASELINE)).total, 0);
});

test("a subtype that only a discriminator reaches is compared", async (t) => {
  const prepare = ({ api, Item }) => {
    Item.discriminator = { propertyName: "sku" };
    api.components.schemas.Book = { allOf: [ref("Item"), { properties: { isbn: { type: "string" } } }] };
  };
  const doubts = async (change) => {
    const project = edited(t, ({ api }) => change(api.components.schemas), prepare);
    return told((await project.handoff(BASELINE)).context.doubtful);
  };
  assert.deepEqual(await doubts(({ Book }) => delete Book.allOf[1].properties.isbn), [
    "request subtype Book.isbn: removed",
    "response subtype Book.isbn: removed",
  ]);
  assert.deepEqual(await doubts(({ Book }) => Book.allOf.shift()), ["subtype Book: removed"]);
  await edited(t, ({ api }) => (api.components.schemas.Book.allOf[1].properties.pages = {}), prepare).ok(BASELINE);
});

test("a change reaches paths that read the same, through any reference or the API's security", async (t) => {
  const project = edited(
    t,
    ({ api, Item }) => {
      api.security = [{ key: [] }];
      delete Item.properties.constructor;
    },
    ({ Item }) => (Item.properties.constructor = { type: "string" }),
  );
  assert.deepEqual(told((await project.notOk(BASELINE)).breaking), [
    "response 200 body.items[].constructor: removed",
    "security: needs other credentials",
    "security: needs other credentials",
  ]);

  const deep = edited(
    t,
    ({ Draft }) => (Draft.properties.count.type = "number"),
    ({ paths }) => (paths["/count"] = { get: { responses: { 200: json(ref("Draft/properties/count")) } } }),
  );
  const { operations, breaking } = await deep.notOk(BASELINE);
  assert.deepEqual([operations, told(breaking)], [3, ["response 200 body: type changed from integer to number"]]);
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
