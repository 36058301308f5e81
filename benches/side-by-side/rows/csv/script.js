import { readFileSync } from "node:fs";

const CELL = /(?:^|,)(?:"((?:[^"]|"")*)"|([^,]*))/g;

/**
 * The input has no line end inside quotes, so this need not look for one.
 * @type {(line: string) => string[]}
 */
const split = (line) =>
  line.includes('"') ? Array.from(line.matchAll(CELL), (cell) => cell[2] ?? cell[1].replaceAll('""', '"')) : line.split(",");

const lines = readFileSync(process.argv[2], "utf8").split("\n");
const [region, quantity, price] = ["region", "quantity", "price"].map((name) => split(lines[0]).indexOf(name));
/** @type {Map<string, {region: string, orders: number, units: number, dearest: number}>} */
const groups = new Map();
for (let index = 1; index < lines.length; index++) {
  if (!lines[index]) continue;
  const cells = split(lines[index]);
  let group = groups.get(cells[region]);
  if (!group) groups.set(cells[region], (group = { region: cells[region], orders: 0, units: 0, dearest: 0 }));
  group.orders++;
  group.units += Number(cells[quantity]);
  group.dearest = Math.max(group.dearest, Number(cells[price]));
}
console.log(JSON.stringify([...groups.values()]));
