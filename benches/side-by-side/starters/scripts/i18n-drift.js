import { readdirSync, readFileSync } from "node:fs";

/** @type {(table: Record<string, any>, prefix?: string, flat?: Map<string, string>) => Map<string, string>} */
function flatten(table, prefix = "", flat = new Map()) {
  for (const name in table) {
    if (typeof table[name] === "object") flatten(table[name], `${prefix}${name}.`, flat);
    else flat.set(prefix + name, table[name]);
  }
  return flat;
}
/** @type {(locale: string) => Map<string, string>} */
const read = (locale) => flatten(JSON.parse(readFileSync(`${process.argv[2]}/${locale}.json`, "utf8")));
/** @type {(message: string) => string} */
const placeholders = (message) =>
  message
    .match(/\{\{[^{}]+\}\}/g)
    ?.sort()
    .join(" ") ?? "";

const base = new Map([...read("en")].map(([key, message]) => [key, placeholders(message)]));
/** @type {Record<string, object[]>} */
const lists = { placeholders: [], missing: [], empty: [], extra: [] };
/** @type {Record<string, Record<string, number>>} */
const locales = {};
for (const locale of readdirSync(process.argv[2])
  .sort()
  .map((name) => name.slice(0, -5))) {
  if (locale === "en") continue;
  const [messages, counts] = [read(locale), (locales[locale] ??= {})];
  /** @type {(kind: string, key: string, more?: object) => void} */
  const note = (kind, key, more) => {
    lists[kind].push({ locale, kind, key, ...more });
    counts[kind] = (counts[kind] ?? 0) + 1;
  };
  for (const [key, expected] of base) {
    const message = messages.get(key);
    if (!message) note(message === undefined ? "missing" : "empty", key);
    else if (placeholders(message) !== expected) note("placeholders", key, { expected, found: placeholders(message) });
  }
  for (const key of messages.keys()) if (!base.has(key)) note("extra", key);
}
const all = Object.values(lists).flat();
console.log(
  JSON.stringify({
    ok: all.length === 0,
    base: "en",
    keys: base.size,
    locales,
    total: all.length,
    findings: all.slice(0, 30),
  }),
);
