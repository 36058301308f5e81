import { readFileSync } from "node:fs";

const [before, after] = process.argv.slice(2).map((path) => JSON.parse(readFileSync(path, "utf8")));
/** @type {object[]} */
const breaking = [];
let operation = "";
/** @type {(at: string, change: string) => unknown} */
const note = (at, change) => breaking.push({ operation, at, change });
/** @type {(api: any, schema: any) => any} */
const resolve = (api, schema) => (schema.$ref ? api.components.schemas[schema.$ref.split("/").pop()] : schema);

/** @type {(given: any, taken: any, at: string, isRequest: boolean) => unknown} */
function compareSchema(given, taken, at, isRequest) {
  const [was, is] = [resolve(before, given), resolve(after, taken)];
  if (was.type !== is.type) return note(at, `type changed from ${was.type} to ${is.type}`);
  for (const name of (isRequest ? is : was).required ?? []) {
    if (!(isRequest ? was : is).required?.includes(name))
      note(`${at}.${name}`, isRequest ? "became required" : "no longer required");
  }
  for (const name in was.properties) {
    if (is.properties?.[name]) compareSchema(was.properties[name], is.properties[name], `${at}.${name}`, isRequest);
    else note(`${at}.${name}`, "removed");
  }
  if (was.items) compareSchema(was.items, is.items, `${at}[]`, isRequest);
}

/** @type {(was: any, is: any, at: string, isRequest: boolean) => void} */
function compareBody(was, is, at, isRequest) {
  for (const type in was?.content) {
    if (is?.content[type]) compareSchema(was.content[type].schema, is.content[type].schema, `${at} body`, isRequest);
    else note(at, `${type} was removed`);
  }
}

/** @type {(api: any) => Map<string, any>} */
const operationsOf = (api) =>
  new Map(
    Object.entries(api.paths).flatMap(([path, item]) =>
      Object.entries(item).map(([method, each]) => [`${method.toUpperCase()} ${path}`, each]),
    ),
  );
const [old, current] = [operationsOf(before), operationsOf(after)];
for (const [name, was] of old) {
  operation = name;
  const is = current.get(name);
  if (!is) {
    note("", "the operation was removed");
    continue;
  }
  for (const parameter of is.parameters ?? []) {
    const earlier = was.parameters?.find(
      (/** @type {any} */ each) => each.name === parameter.name && each.in === parameter.in,
    );
    const at = `${parameter.in} parameter ${parameter.name}`;
    if (parameter.required && !earlier?.required) note(at, earlier ? "became required" : "added as required");
    if (earlier) compareSchema(earlier.schema, parameter.schema, at, true);
  }
  compareBody(was.requestBody, is.requestBody, "request", true);
  for (const status in was.responses)
    compareBody(was.responses[status], is.responses[status], `response ${status}`, false);
}
const added = [...current.keys()].filter((name) => !old.has(name)).length;
console.log(
  JSON.stringify({
    ok: breaking.length === 0,
    operations: current.size,
    added,
    total: breaking.length,
    breaking: breaking.slice(0, 30),
  }),
);
