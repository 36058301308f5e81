import { readFileSync } from "node:fs";

/** @typedef {{path: string, value: any}} Holder */
/** @type {Record<string, object[]>} */
const found = { missing: [], type: [], value: [] };

/** @type {(holders: Holder[], trait: (value: unknown) => unknown) => string[][]} */
function partition(holders, trait) {
  const groups = new Map();
  for (const { path, value } of holders) groups.set(trait(value), [...(groups.get(trait(value)) ?? []), path]);
  return [...groups.values()];
}

/** @type {(tables: Holder[], prefix: string) => void} */
function compare(tables, prefix) {
  for (const name of [...new Set(tables.flatMap(({ value }) => Object.keys(value)))].sort()) {
    if (tables.every(({ value }) => value[name] === tables[0].value[name])) continue;
    const key = prefix + name;
    const holders = tables
      .filter(({ value }) => name in value)
      .map(({ path, value }) => ({ path, value: value[name] }));
    const lacking = tables.filter(({ value }) => !(name in value)).map(({ path }) => path);
    if (lacking.length > 0) found.missing.push({ key, kind: "missing", missing_from: lacking });
    const types = partition(holders, (value) => value?.constructor);
    if (types.length > 1) found.type.push({ key, kind: "type", groups: types });
    else if (holders[0].value?.constructor === Object) compare(holders, `${key}.`);
    else {
      const groups = partition(holders, JSON.stringify);
      if (groups.length > 1) found.value.push({ key, kind: "value", groups });
    }
  }
}

const files = process.argv.slice(2);
compare(
  files.map((path) => ({ path, value: JSON.parse(readFileSync(path, "utf8")) })),
  "",
);
const drift = Object.values(found).flat();
const counts = { missing: found.missing.length, type: found.type.length, value: found.value.length };
console.log(JSON.stringify({ ok: drift.length === 0, files, total: drift.length, counts, drift: drift.slice(0, 50) }));
