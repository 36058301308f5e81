// Seeded inputs of the checks, which the workbench's benchmark hands over too.

import { below, oneOf, seeded, times } from "../measure.js";

/** @typedef {import("../measure.js").Random} Random */

export const MANIFEST = { from: "0.1.0", to: "0.2.0", removedExports: ["grep"], renamedExports: { glob: "find" } };

/** It crashes on a valid input, an order of no items. It is plain JavaScript that reads nothing, so Node can run it too. */
export const ORDER_SOURCE = `export default function ({ items, discount = 0 }) {
  const total = items.reduce((sum, { cents, quantity }) => sum + cents * quantity, 0);
  const dearest = items.reduce((most, item) => (item.cents > most.cents ? item : most));
  return { total: Math.round(total * (1 - discount)), dearest: dearest.sku };
}
`;

/** @type {(properties: object, required?: string[]) => object} */
const object = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required, additionalProperties: false });
/** @type {(minimum: number, maximum: number) => object} */
const integer = (minimum, maximum) => ({ type: "integer", minimum, maximum });

const ITEM = object({ sku: { type: "string", pattern: "^[A-Z]{3}-[0-9]{4}$" }, cents: integer(0, 1e6), quantity: integer(1, 99) });
export const ORDER_TERMS = {
  input: object({ items: { type: "array", items: ITEM, maxItems: 5 }, discount: { type: "number", minimum: 0, maximum: 1 } }, ["items"]),
  output: object({ total: integer(0, 1e9), dearest: { type: "string" } }),
  capabilities: [],
};

/** @type {(count: number) => object[]} */
export function orderExamples(count) {
  const random = seeded(11);
  return times(count, () => {
    const items = times(1 + below(random, 5), () => ({ sku: `SKU-${1000 + below(random, 9000)}`, cents: below(random, 1e6), quantity: 1 + below(random, 99) }));
    const total = items.reduce((sum, { cents, quantity }) => sum + cents * quantity, 0);
    return { input: { items }, expected: { status: "completed", output: { total, dearest: items.toSorted((a, b) => b.cents - a.cents)[0].sku } } };
  });
}

/**
 * Two inputs of a contract, with objects of ten fields. One field in twenty is narrowed.
 * @param {number} fields
 * @returns {object[]}
 */
export function inputSchemas(fields) {
  const random = seeded(12);
  const bounds = times(fields, () => 100 + below(random, 1000));
  /** @type {(prefix: string, count: number, make: (index: number) => object) => object} */
  const named = (prefix, count, make) => object(Object.fromEntries(times(count, (n) => [prefix + n, make(n)])), []);
  return [0, 1].map((cut) => named("group", fields / 10, (group) => named("field", 10, (n) => integer(0, bounds[group * 10 + n] - (group % 2 || n ? 0 : cut)))));
}

/**
 * The statements of two SQLite schemas, and those that fill the first. Of each five tables one gains a column, one
 * loses one, one gains an index and one has to be rebuilt. Each refers to the table before it.
 * @param {number} tables
 * @param {number} rows In all.
 * @returns {{before: string, after: string, fill: string}}
 */
export function sqlSchemas(tables, rows) {
  const random = seeded(13);
  const all = times(tables, (n) => {
    const types = times(4 + below(random, 8), () => oneOf(random, ["INTEGER", "TEXT", "REAL"]));
    const columns = types.map((type, at) => `c${at} ${type}`);
    /** @type {(own: string[]) => string} */
    const create = (own) => `CREATE TABLE t${n} (id INTEGER PRIMARY KEY, parent INTEGER REFERENCES t${Math.max(n - 1, 0)}, ${own.join(", ")});
      CREATE INDEX t${n}_by_parent ON t${n} (parent);`;
    const changed = [
      create([...columns, "note TEXT"]),
      create(columns.slice(0, -1)),
      `${create(columns)} CREATE INDEX t${n}_by_c0 ON t${n} (c0);`,
      create(columns.with(1, `${columns[1]} NOT NULL`)),
    ];
    const values = types.map(() => `n * ${1 + below(random, 1e6)} % 1000003`);
    const fill = `WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${rows / tables})
      INSERT INTO t${n} SELECT n, n, ${values.join(", ")} FROM numbers;`;
    return { before: create(columns), after: changed[n % 5] ?? create(columns), fill };
  });
  /** @type {(part: "before" | "after" | "fill") => string} */
  const joined = (part) => all.map((table) => table[part]).join("\n");
  return { before: joined("before"), after: joined("after"), fill: joined("fill") };
}

/**
 * Another machine's snapshot, in which one routine in fifty each is missing, different or paused.
 * @param {{routines: Record<string, object>}} snapshot
 * @returns {object}
 */
export function drifted(snapshot) {
  const random = seeded(14);
  const routines = Object.entries(snapshot.routines).flatMap(([name, routine]) => {
    const fates = [[], [{ ...routine, digest: "0".repeat(64) }], [{ ...routine, paused: true }]];
    return (fates[below(random, 50)] ?? [routine]).map((it) => [name, it]);
  });
  return { ...snapshot, runtime: "0.0.1", routines: Object.fromEntries(routines) };
}

/**
 * Journeys through `page.js`, which add items to its list, three steps for each.
 * @param {number} count
 * @param {number} items
 * @returns {object[]}
 */
export function journeys(count, items) {
  const random = seeded(15);
  /** @type {(text: string) => object[]} */
  const add = (text) => [{ input: { target: "item", value: text } }, { activate: { role: "button", label: "Add" } }, { expect: { target: "list", text } }];
  return times(count, (n) => ({ name: `journey ${n}`, steps: times(items, () => add(`item ${below(random, 1e9)}`)).flat() }));
}
