import { readFileSync } from "node:fs";

const RECORD = /^\S+ ([A-Z]+) \[(\w+)\] (\d+)ms /;
/** @type {Map<string, {level: string, service: string, count: number, slowest: number}>} */
const groups = new Map();
for (const line of readFileSync(process.argv[2], "utf8").split("\n")) {
  const found = RECORD.exec(line);
  if (!found) continue;
  const key = `${found[1]} ${found[2]}`;
  let group = groups.get(key);
  if (!group) groups.set(key, (group = { level: found[1], service: found[2], count: 0, slowest: 0 }));
  group.count++;
  group.slowest = Math.max(group.slowest, Number(found[3]));
}
console.log(JSON.stringify([...groups.values()]));
