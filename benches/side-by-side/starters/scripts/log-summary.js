import { readFileSync } from "node:fs";

const RECORD = /^\d\S* (INFO|DEBUG|WARN|ERROR|FATAL) /;
const VARIABLE = /[\w.:/@+~%-]*[\d/@](?:[\w.:/@+~%-]*[\w/])?/g;

const lines = readFileSync(process.argv[2], "utf8").trimEnd().split("\n");
/** @type {Record<string, number>} */
const levels = {};
/** @type {{line: number, text: string}[]} */
const records = [];
let open;
for (let index = 0; index < lines.length; index++) {
  const level = RECORD.exec(lines[index])?.[1];
  if (level) {
    levels[level] = (levels[level] ?? 0) + 1;
    open = undefined;
    if (level === "ERROR" || level === "FATAL")
      records.push((open = { line: index + 1, text: lines[index].slice(lines[index].indexOf(level)) }));
  } else if (open) open.text += `\n${lines[index]}`;
}

const patterns = new Map();
for (const { line, text } of records) {
  const message = text.replace(/\n[ \t].*/g, "").replace(VARIABLE, "<*>");
  if (!patterns.has(message)) patterns.set(message, { count: 0, message, line, example: text });
  patterns.get(message).count++;
}
const errors = [...patterns.values()].sort((a, b) => b.count - a.count).slice(0, 10);
console.log(
  JSON.stringify({
    format: "text",
    lines: lines.length,
    levels,
    error_count: records.length,
    error_kinds: patterns.size,
    errors,
  }),
);
