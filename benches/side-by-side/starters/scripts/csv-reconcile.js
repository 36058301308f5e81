import { readFileSync } from "node:fs";

/** @type {(line: string) => string[]} */
function cellsOf(line) {
  const cells = [];
  for (let at = 0; at <= line.length;) {
    const isQuoted = line[at] === '"';
    let close = at;
    if (isQuoted)
      do close = line.indexOf('"', close + 1) + 1;
      while (line[close] === '"');
    const comma = line.indexOf(",", close);
    const end = comma < 0 ? line.length : comma;
    cells.push(isQuoted ? line.slice(at + 1, end - 1).replaceAll('""', '"') : line.slice(at, end));
    at = end + 1;
  }
  return cells;
}

/** @type {(amount: string) => number} */
const cents = (amount) => Math.round(Number(amount) * 100);

/** @param {string} path */
function read(path) {
  const [header, ...rows] = readFileSync(path, "utf8").trimEnd().split("\n").map(cellsOf);
  const [id, amount] = [header.indexOf("id"), header.indexOf("amount")];
  /** @type {Map<string, string[][]>} */
  const byKey = new Map();
  let total = 0;
  for (const row of rows) {
    total += cents(row[amount]);
    if (!byKey.get(row[id])?.push(row)) byKey.set(row[id], [row]);
  }
  return { header, byKey, total, count: rows.length };
}

const [left, right] = process.argv.slice(2).map(read);
/** @type {Record<string, object[]>} */
const found = { duplicate: [], different: [], only_left: [], only_right: [] };
/** @type {(kind: string, key: string, detail?: string) => unknown} */
const note = (kind, key, detail) => found[kind].push({ kind, key, detail });
let matched = 0;
for (const [key, a] of left.byKey) {
  const b = right.byKey.get(key) ?? [];
  if (a.length > 1 || b.length > 1) note("duplicate", key, `${a.length} left, ${b.length} right`);
  else if (b.length === 0) note("only_left", key);
  else {
    const changed = left.header.filter(
      (name, at) => a[0][at] !== b[0][at] && (name !== "amount" || cents(a[0][at]) !== cents(b[0][at])),
    );
    if (changed.length === 0) matched++;
    else
      note(
        "different",
        key,
        changed
          .map((name) => `${name}: ${a[0][left.header.indexOf(name)]} | ${b[0][left.header.indexOf(name)]}`)
          .join("; "),
      );
  }
}
for (const key of right.byKey.keys()) if (!left.byKey.has(key)) note("only_right", key);

const [a, b, difference] = [left.total, right.total, right.total - left.total].map((total) => (total / 100).toFixed(2));
const findings = Object.values(found).flatMap((list) => list.slice(0, 10));
const counts = {
  different: found.different.length,
  only_left: found.only_left.length,
  only_right: found.only_right.length,
  duplicates: found.duplicate.length,
};
const totals = { amount: { left: a, right: b, difference } };
console.log(
  JSON.stringify({
    ok: findings.length === 0,
    left_rows: left.count,
    right_rows: right.count,
    matched,
    ...counts,
    totals,
    unshared_columns: [],
    findings,
  }),
);
