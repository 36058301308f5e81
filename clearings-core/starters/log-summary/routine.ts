// Counts a log's levels and its commonest errors. `Rows` reads the lines: only groups reach JavaScript.
import { file, handoff, type Rows, type Source } from "clearings";

type Input = { path: string; top: number };
/** Records that read the same once their variable parts are folded. */
type Pattern = { count: number; message: string; line?: number; example?: string };
type Counts = { format: string; levels: Record<string, number>; errors: Pattern[]; common?: Pattern[] };

const UPPER =
  "INFO|DEBUG|WARNING|WARN|ERROR|ERR|TRACE|FATAL|CRITICAL|CRIT|NOTICE|SEVERE|ALERT|EMERG|PANIC|INF|WRN|DBG|FTL";
const LOWER = "[Ii]nfo|[Dd]ebug|[Ww]arn(?:ing)?|[Ee]rr(?:or)?|trace|[Ff]atal|[Cc]rit(?:ical)?|notice|alert|emerg";
const DATE = /(?:\d{4}[-/]\d\d[-/]\d\d[T ]|\d\d[-/.]\d\d[-/.]\d{4} |(?:\w{3} )?\w{3} +\d+ )?/.source;
const STAMP = String.raw`(?:<\d+>\d? ?)?\[?${DATE}\d\d:\d\d[\d.,:+Z-]*`;
const COLOUR = String.raw`\x1b\[[\d;]*m`;
const CRASH = "thread '.*panicked at|Exception in thread |panic: ";
// Further into a line, a lower-case word is a level only if it is marked as one.
const MARKED = String.raw`(?:${UPPER})\b|(?:\[(?:\w+:)?|level=|"level": ?")(?:${LOWER}|${UPPER})\b|"level":[1-6]0\b|(?:info|warn|error|debug)\x1b|(?:[Ee]rror|[Ww]arning|fatal): `;
/** The first line of a record. With no time, a colon before the level marks an exception's text. */
const RECORD = new RegExp(
  [
    String.raw`^(?<text>(?<level>[IWEF])\d{4} \d\d:\d\d.*)`,
    String.raw`^${STAMP}\W*(?<text>(?<level>${UPPER}|${LOWER})\b.*)`,
    String.raw`^(?:${STAMP}\S*\s+(?:\S+\s+){0,6}?|(?:\S*[^\s:]\s+){0,5}?)(?:\S*?[[\]|,.{<(]|(?:${COLOUR})+)??(?<text>(?<level>${MARKED}).*)`,
    String.raw`^(?:${STAMP}\S*|\[ *\d+\.\d+\])\s+(?<text>.*)`,
    `^(?<text>(?:${CRASH}).*)`,
    String.raw`^\S+ \S+ \S+ \[[^\]]+\] (?<text>"[^"]*" (?<level>\d)\d\d) `,
  ].join("|"),
);
const ACCESS = /^\S+ \S+ \S+ \[[^\]]+\] "(?<request>[^"?]*)[^"]*" (?<level>\d)\d\d /;
const TRACEBACK = "Traceback (most recent call last):";
const SEVERE = /^(?:ERR|FATAL|CRIT|SEVERE|ALERT|EMERG|D?PANIC|FTL|5XX)/;
const SOUNDS_BAD = /(?:^|\s)(?:error|failed|failure|fatal|panic|panicked|segfault|exception)(?:[\s:,.]|$)/i;
/** A quoted word, or a word with a digit, a slash, an at sign or an inner colon. */
const VARIABLE = /\B'[^'\s]*'|[\w.:/@+~%-]*(?:[\d/@]|\w:\w)(?:[\w.:/@+~%-]*[\w/])?/;
/** Colours, and the frames of a trace. */
const NOISE = new RegExp(String.raw`${COLOUR}|\n(?:[ \t].*|stack backtrace:|note: .*)`);
/** Faults whose text does not start with a level: a request that failed, and a crash below another record. */
const UNMARKED = [String.raw`"[^"]*" 5\d\d`, String.raw`(?:.*\n)+(?:Traceback \(|Node\.js v\d)`];
/** How pino and Bunyan number their levels. */
const NUMBERED: Record<string, string> = { 10: "TRACE", 20: "DEBUG", 30: "INFO", 40: "WARN", 50: "ERROR", 60: "FATAL" };
/** How glog and Kubernetes shorten theirs. */
const LETTERED: Record<string, string> = { D: "DEBUG", I: "INFO", W: "WARNING", E: "ERROR", F: "FATAL" };

export default function ({ path, top }: Input) {
  const log = file(path);
  const head = firstLines(log, 20);
  const start = head.find((line) => line.trim() !== "");
  if (start === undefined) return handoff("The log is empty.", { path });

  const lines = log.lines().count();
  const counts = ACCESS.test(start) ? accessLog(log, head, lines) : (jsonLog(log, start) ?? textLog(log, head));
  if (!counts) return handoff("No line has a level or starts with a time.", { path, first_line: start.slice(0, 200) });

  const { format, levels, errors, common = [] } = counts;
  const names = Object.keys(levels);
  if (names.length > 0 && names.every((name) => /^\d+$/.test(name))) {
    return handoff("The levels are numbers on an unknown scale.", { path, levels });
  }
  return {
    format,
    lines,
    levels,
    error_count: errors.reduce((sum, { count }) => sum + count, 0),
    error_kinds: errors.length,
    errors: format === "text" ? withExamples(log, commonest(errors, top)) : commonest(errors, top),
    common: common.length > 0 ? commonest(common, top) : undefined,
  };
}

function textLog(log: Source, head: string[]): Counts | undefined {
  const records = readRecords(log);
  const spellings = spellingsIn(records);
  if (spellings.length === 0) return undefined;
  const fold = (rows: Rows) =>
    rows
      .replace("text", NOISE, "")
      .replace("text", VARIABLE, "<*>")
      .group(["level", "text"], { count: "count", line: ["first", "line"] });

  // A traceback belongs to the error above it. Below any other record, it is an error of its own.
  const errors: Pattern[] = [];
  const opening = head.findIndex((line) => line === TRACEBACK || RECORD.test(line));
  if (head[opening] === TRACEBACK) errors.push({ count: 1, message: TRACEBACK, line: opening + 1 });
  const severe = spellings.filter(({ level }) => isSevere(level)).map(({ level }) => level.replace(/\W/g, "\\$&"));
  const suspect = new RegExp(`^(?:${[...severe, ...UNMARKED].join("|")})`);
  for (const { level, text, count, line } of fold(records.where({ text: suspect }))) {
    const at = text.includes("\nNode.js ") ? text.search(/\n\w*Error\b|\nNode\.js /) : text.indexOf(`\n${TRACEBACK}`);
    if (level && isSevere(withStatusClass(level))) errors.push({ count, message: text.replaceAll(`\n${TRACEBACK}`, ""), line });
    else if (at >= 0) errors.push({ count, message: text.slice(at + 1), line });
  }

  // Where no level says what matters, the wording has to.
  const common: Pattern[] = [];
  if (spellings.some(({ level }) => level === null)) {
    for (const { text, count, line } of fold(records.where({ level: null }))) {
      if (!text.includes(TRACEBACK)) (SOUNDS_BAD.test(text) ? errors : common).push({ count, message: text, line });
    }
  }
  return { format: "text", levels: countLevels(spellings), errors: merge(errors), common };
}

function spellingsIn(records: Rows): Record<string, any>[] {
  const groups = records.group(["level"], { count: "count" });
  return groups.map(({ level, count }) => ({ count, level: level && withStatusClass(level) }));
}

/** A request among other records has the first digit of its status as its level. */
function withStatusClass(level: string): string {
  return level.replace(/^\d$/, "$&XX");
}

function readRecords(log: Source): Rows {
  return log.match(RECORD, { continuation: "text", line: "line" });
}

function jsonLog(log: Source, start: string): Counts | undefined {
  if (!start.startsWith("{")) return undefined;
  try {
    let keys = keysOf(JSON.parse(start));
    if (!keys?.text) return undefined;
    let records: Rows = log.jsonl({ partialTail: true });
    const spellings: Record<string, any>[] = [];
    const errors: Pattern[] = [];
    // Programs that share a log may name their keys differently. Each pass takes what the last one left.
    while (keys) {
      const { level, text = level } = keys;
      const found = records.group([level], { count: "count" }).map((row) => ({ level: row[level], count: row.count }));
      const severe = records.where({ [level]: found.map((row) => row.level).filter(isSevere) });
      const groups = text === level ? severe : severe.replace(text, VARIABLE, "<*>");
      for (const row of groups.group([...new Set([level, text])], { count: "count" })) {
        errors.push({ count: row.count, message: `${levelName(row[level])} ${row[text] ?? ""}` });
      }
      spellings.push(...found);
      records = records.where({ [level]: null });
      keys = undefined;
      if (found.some((row) => row.level === null)) for (const record of records) if ((keys = keysOf(record))) break;
    }
    return { format: "json", levels: countLevels(spellings), errors: merge(errors) };
  } catch (error) {
    if (error instanceof SyntaxError) return undefined; // JSON mixed with plain lines is read as text.
    throw error;
  }
}

/** Where a JSON record has its level and its message. */
function keysOf(record: any): { level: string; text?: string } | undefined {
  const has = (field: string) => (record?.[field] ?? field.split(".").reduce((value, key) => value?.[key], record)) != null;
  const level = ["level_name", "level", "severity", "levelname", "log.level", "lvl"].find(has);
  return level ? { level, text: ["msg", "message", "event", "fields.message"].find(has) } : undefined;
}

/** A web server's log, where the class of the status stands for the level. */
function accessLog(log: Source, head: string[], lines: number): Counts {
  const requests = log.match(ACCESS, { line: "line" });
  const spellings = spellingsIn(requests);
  // A container's log has the server's error log among the requests.
  const mixed = spellings.reduce((sum, { count }) => sum + count, 0) < lines ? textLog(log, head) : undefined;
  if (mixed && Object.keys(mixed.levels).some((level) => !level.endsWith("XX"))) return mixed;
  const errors = requests
    .where({ level: "5" })
    .replace("request", / HTTP\/.*/, "")
    .replace("request", /[\w-]*\d[\w-]*/, "<*>")
    .group(["request"], { count: "count", line: ["first", "line"] })
    .map(({ request, count, line }) => ({ count, message: `5XX ${request}`, line }));
  return { format: "access", levels: countLevels(spellings), errors };
}

/** `ERROR` for `[core:error]`, `level=error` or pino's 50. */
function levelName(spelling: unknown): string {
  const word = /(\w+)\W*$/.exec(String(spelling))?.[1] ?? "";
  return NUMBERED[word] ?? LETTERED[word] ?? word.toUpperCase();
}

function isSevere(spelling: unknown): boolean {
  return SEVERE.test(levelName(spelling));
}

function countLevels(spellings: Record<string, any>[]): Record<string, number> {
  const levels = new Map<string, number>();
  for (const { level, count } of spellings) {
    if (level !== null) levels.set(levelName(level), (levels.get(levelName(level)) ?? 0) + count);
  }
  return Object.fromEntries(levels);
}

function merge(patterns: Pattern[]): Pattern[] {
  const merged = new Map<string, Pattern>();
  for (const pattern of patterns) {
    const known = merged.get(pattern.message);
    if (known) known.count += pattern.count;
    else merged.set(pattern.message, pattern);
  }
  return [...merged.values()];
}

function commonest(patterns: Pattern[], top: number): Pattern[] {
  const shown = patterns.sort((a, b) => b.count - a.count).slice(0, top);
  return shown.map((pattern) => ({ ...pattern, message: shorten(pattern.message) }));
}

/** Adds each error's first occurrence as it was written, reading no further than the last of them. */
function withExamples(log: Source, errors: Pattern[]): Pattern[] {
  const lines = errors.map(({ line = 0 }) => line);
  const last = Math.max(0, ...lines);
  if (last === 0) return errors;
  for (const { line, text } of readRecords(log).where({ line: lines })) {
    const error = errors.find((error) => error.line === line)!;
    if (shorten(text) !== error.message) error.example = shorten(text);
    if (line === last) break;
  }
  return errors;
}

/** Keeps both ends of a trace: Java puts the cause first and Python last. */
function shorten(text: string): string {
  const lines = text.replace(new RegExp(COLOUR, "g"), "").split("\n");
  if (lines.length > 8) lines.splice(4, lines.length - 7, "...");
  return lines.map((line) => line.slice(0, 200)).join("\n");
}

function firstLines(log: Source, count: number): string[] {
  const lines: string[] = [];
  for (const line of log.lines()) if (lines.push(line) === count) break;
  return lines;
}
