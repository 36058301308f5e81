import { readFileSync } from "node:fs";

/** @type {Map<string, {count: number, ms: number}>} */
const groups = new Map();
for (const line of readFileSync(process.argv[2], "utf8").split("\n")) {
  if (!line) continue;
  const { route, status, timing } = JSON.parse(line);
  if (status !== 404 && status !== 500 && status !== 503) continue;
  let group = groups.get(route);
  if (!group) groups.set(route, (group = { count: 0, ms: 0 }));
  group.count++;
  group.ms += timing.ms;
}
console.log(JSON.stringify([...groups].map(([route, { count, ms }]) => ({ route, count, meanMs: ms / count }))));
