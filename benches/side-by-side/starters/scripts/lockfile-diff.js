import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

/** @type {(text: string) => Map<string, string[]>} */
function versions(text) {
  const found = new Map();
  for (const [key, { version }] of Object.entries(JSON.parse(text).packages)) {
    const name = key.slice(key.lastIndexOf("node_modules/") + 13);
    if (key) found.set(name, [...new Set([...(found.get(name) ?? []), version])].sort());
  }
  return found;
}

const file = process.argv[2];
const before = versions(execFileSync("git", ["show", `HEAD:${file}`], { encoding: "utf8", maxBuffer: 1 << 28 }));
const after = versions(readFileSync(file, "utf8"));
/** @type {Record<string, number>} */
const counts = {};
const changes = [];
for (const name of [...new Set([...before.keys(), ...after.keys()])].sort()) {
  const [from, to] = [before.get(name) ?? [], after.get(name) ?? []];
  if (String(from) === String(to)) continue;
  let [kind, major] = [!from.length ? "added" : !to.length ? "removed" : "changed", false];
  if (from.length === 1 && to.length === 1) {
    const [a, b] = [from[0].split(".").map(Number), to[0].split(".").map(Number)];
    [kind, major] = [(a[0] - b[0] || a[1] - b[1] || a[2] - b[2]) < 0 ? "upgraded" : "downgraded", a[0] !== b[0]];
  }
  counts[kind] = (counts[kind] ?? 0) + 1;
  changes.push({ file, name, kind, from, to, major: major || undefined });
}
changes.sort((a, b) => Number(b.major ?? false) - Number(a.major ?? false));
console.log(JSON.stringify({ total: changes.length, counts, changes: changes.slice(0, 50) }));
