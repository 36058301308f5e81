// A routine's output: as tables where it is tabular, and always as JSON on request.

import { fill, h } from "../lib/dom.js";
import { isObject, pretty, typeOf } from "../lib/json.js";
import { counted } from "../lib/words.js";
import { button, copyButton, note, segments } from "./basics.js";
import { block, jsonBlock } from "./code.js";

const ROWS_AT_ONCE = 100;
const MAX_COLUMNS = 24;

/** @type {(header: string[], rows: HTMLElement[][], numeric?: boolean[]) => HTMLElement} */
export function table(header, rows, numeric = []) {
  const names = header.map((name, index) => h("th", { scope: "col", class: numeric[index] && "number" }, name));
  const body = h("tbody", rows.map((cells) => h("tr", cells)));
  return h("div.table", { tabindex: 0 }, h("table", h("thead", h("tr", names)), body));
}

/** The columns of a list of records; none for any other value. */
function columnsOf(/** @type {unknown} */ value) {
  const names = Array.isArray(value) && value.every(isObject) ? [...new Set(value.flatMap(Object.keys))] : [];
  return names.length > MAX_COLUMNS ? [] : names;
}

const inline = (/** @type {unknown} */ value) => (typeof value === "string" && value ? value : JSON.stringify(value));

/** @param {Record<string, unknown>[]} records */
function recordTable(records) {
  const [element, columns] = [h("div.stack.tight"), columnsOf(records)];
  const numeric = columns.map((name) => records.some((record) => typeOf(record[name]) === "number"));
  /** @type {(record: Record<string, unknown>) => HTMLElement[]} */
  const cells = (record) =>
    columns.map((name) => (Object.hasOwn(record, name) ? h(`td.${typeOf(record[name])}`, inline(record[name])) : h("td")));
  const draw = (/** @type {number} */ shown) => {
    const rest = records.length > shown && button("Show more", () => draw(shown * 4), { class: "quiet" });
    const count = note(rest && `${shown} of `, counted(records.length, "row"));
    fill(element, table(columns, records.slice(0, shown).map(cells), numeric), h("div.row", count, rest));
  };
  draw(ROWS_AT_ONCE);
  return element;
}

/** @type {(value: any) => Child} */
function laidOut(value) {
  if (columnsOf(value).length) return recordTable(value);
  const { lists, facts } = Object.groupBy(Object.entries(value), ([, it]) => (columnsOf(it).length ? "lists" : "facts"));
  return [
    facts && h("dl.facts", facts.map(([name, it]) => [h("dt", name), h(`dd.${typeOf(it)}`, inline(it))])),
    lists?.map(([name, records]) => [h("h3.mono", name), recordTable(records)]),
  ];
}

/** @type {(label: string, value: unknown) => HTMLElement} */
export function outputView(label, value) {
  const element = h("div.stack.tight");
  const fields = isObject(value) ? Object.keys(value).length : 0;
  const tabular = columnsOf(value).length > 0 || (fields > 0 && fields <= ROWS_AT_ONCE);
  const draw = (/** @type {"Table" | "JSON"} */ view) => {
    const tools = [tabular && segments(`${label} view`, ["Table", "JSON"], view, draw), copyButton(label, () => pretty(value))];
    const body = view === "Table" ? laidOut(value) : typeof value === "string" && value.includes("\n") ? block(value) : jsonBlock(value);
    fill(element, h("div.row.spread", h("h3", label), h("div.row", tools)), body);
  };
  draw(tabular ? "Table" : "JSON");
  return element;
}
