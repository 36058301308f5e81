import { readdirSync, readFileSync } from "node:fs";

const root = process.argv[2];
const names = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".js"));
const hits = [];
for (const path of names.sort().map((name) => `${root}/${name}`)) {
  // Searching the whole text is quicker than splitting it into lines.
  const text = readFileSync(path, "utf8");
  let [line, start] = [1, 0];
  for (const found of text.matchAll(/\b(?:TODO|FIXME)\b.*/g)) {
    for (let end; (end = text.indexOf("\n", start)) >= 0 && end < found.index; start = end + 1) line++;
    hits.push({ path, line, text: text.slice(start, found.index + found[0].length) });
  }
}
console.log(JSON.stringify(hits));
