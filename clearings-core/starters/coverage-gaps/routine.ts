// Finds the changed lines that no test ran.
import { file, git, handoff, source, type Source, type XmlElement } from "clearings";

type Input = { path?: string; rev: string; ignore: string; top: number };
/** One record of a report: the paths that it may stand for, and the hits of those lines that are asked for. */
type Entry = { name: string; roots: string[]; hits: (lines: number[]) => [line: number, hits: number][] };

const USUAL_PLACES = [
  "lcov.info",
  "coverage/lcov.info",
  "coverage.lcov",
  "coverage.xml",
  "cobertura.xml",
  "coverage/cobertura-coverage.xml",
];
/** A checkout or a copy gives files nearly the same time, in any order. */
const CLOCK_SLACK_MS = 2000;

export default function ({ path = USUAL_PLACES.find((each) => file(each).exists()), rev, ignore, top }: Input) {
  if (path === undefined) return handoff("No coverage report was found: give `path`.", { tried: USUAL_PLACES });
  const changes = git.changes(git.mergeBase(rev) ?? rev).filter((change) => change.path !== path);
  if (changes.length === 0)
    return handoff(`Nothing differs from ${rev}: give the revision that the work started from.`);
  const edited = changes.filter(({ lines }) => lines.length > 0);

  const report = read(file(path), new Set(edited.map((change) => baseName(change.path))));
  if (typeof report === "string") return handoff(report, { path });
  const entries = Map.groupBy(report.entries, (entry) => locate(entry, path));
  let ignored: RegExp;
  try {
    ignored = new RegExp(ignore);
  } catch (error) {
    return handoff(`\`ignore\` is not a regex: ${error}`);
  }
  const writtenMs = file(path).stat().modifiedMs;

  const gaps: { path: string; uncovered: number; lines: string }[] = [];
  const unmeasured: string[] = [];
  const stale: string[] = [];
  let [covered, uncovered] = [0, 0];
  for (const change of edited) {
    const records = entries.get(change.path);
    if (!records) {
      if (report.languages.has(language(change.path)) && !ignored.test(change.path)) unmeasured.push(change.path);
      continue;
    }
    const names = [...new Set(records.map(({ name }) => name))];
    if (names.length > 1) return handoff(`Several files of the report could be ${change.path}.`, { names });
    if (file(change.path).stat().modifiedMs > writtenMs + CLOCK_SLACK_MS) stale.push(change.path);

    // A line is covered if any record of its file ran it.
    const changed = change.lines.flatMap(([first, last]) =>
      Array.from({ length: last - first + 1 }, (_, at) => first + at),
    );
    const [ran, listed] = [new Set<number>(), new Set<number>()];
    for (const record of records) for (const [line, hits] of record.hits(changed)) (hits > 0 ? ran : listed).add(line);
    const missed = [...listed].filter((line) => !ran.has(line)).sort((a, b) => a - b);
    covered += ran.size;
    uncovered += missed.length;
    if (missed.length > 0) gaps.push({ path: change.path, uncovered: missed.length, lines: ranges(missed) });
  }

  return {
    ok: uncovered + unmeasured.length + stale.length === 0,
    covered,
    uncovered,
    files_with_gaps: gaps.length,
    gaps: gaps.sort((a, b) => b.uncovered - a.uncovered).slice(0, top),
    unmeasured,
    stale,
  };
}

/** The records of the files with these base names and the languages of all, or why the report is unusable. */
function read(report: Source, wanted: Set<string>): { entries: Entry[]; languages: Set<string> } | string {
  let start = "";
  for (start of report.lines()) if (start.trim() !== "") break;
  try {
    const { names, entries } = start.trimStart().startsWith("<")
      ? cobertura(report.xml(), wanted)
      : lcov(report, wanted);
    if (names.length === 0) return "The report measures no file: it is empty, or neither lcov nor Cobertura.";
    return { entries, languages: new Set(names.map(language)) };
  } catch (error) {
    if (error instanceof SyntaxError) return error.message;
    throw error;
  }
}

function lcov(report: Source, wanted: Set<string>) {
  const records = report.match(/^(?:SF:(?<name>.*)|(?<end>end_of_record)|TN:)/, { continuation: "body" });
  const groups = records.group(["name"], { opened: ["count", "name"], closed: ["count", "end"] });
  const unclosed = groups.reduce((sum, { opened, closed }) => sum + opened - closed, 0);
  if (unclosed !== 0) throw new SyntaxError("The report is cut inside a record.");

  const names: string[] = groups.flatMap(({ name }) => name ?? []);
  const entries = records
    .where({ name: names.filter((name) => wanted.has(baseName(name))) })
    .toArray()
    .map(({ name, body }): Entry => {
      const counts = source(body ?? "").match(/^(?:DA:(?<line>\d+),(?<hits>[^,]+)|)/);
      const hits = (lines: number[]) => counts.where({ line: lines }).toArray();
      return { name, roots: [], hits: (lines) => hits(lines).map((row) => [Number(row.line), Number(row.hits)]) };
    });
  return { names, entries };
}

function cobertura(root: XmlElement, wanted: Set<string>) {
  const below = (parents: XmlElement[], ...path: string[]) =>
    path.reduce(
      (found, name) => found.flatMap(({ children }) => children.filter((child) => child.name === name)),
      parents,
    );
  const roots = below([root], "sources", "source").map(({ text }) => text.trim());
  const classes = below([root], "packages", "package", "classes", "class").filter((each) => each.attributes.filename);
  const entries = classes
    .filter(({ attributes }) => wanted.has(baseName(attributes.filename)))
    .map((element): Entry => {
      const all = below([element], "lines", "line").map(({ attributes }): [number, number] => [
        +attributes.number,
        +attributes.hits,
      ]);
      const hits = (lines: number[], asked = new Set(lines)) => all.filter(([line]) => asked.has(line));
      return { name: element.attributes.filename, roots, hits };
    });
  return { names: classes.map(({ attributes }) => attributes.filename), entries };
}

/** The project's file that a record is about. Reports name files from another checkout, or from a package's folder. */
function locate({ name, roots }: Entry, reportPath: string): string | undefined {
  const isAbsolute = (path: string) => /^(?:\w:)?[\\/]/.test(path);
  const endings = (path: string) => segments(path).map((_, at, parts) => parts.slice(at).join("/"));
  const folders = isAbsolute(reportPath)
    ? [""]
    : segments(reportPath).map((_, at, parts) => parts.slice(0, at).join("/"));
  const candidates = isAbsolute(name)
    ? endings(name)
    : [...roots.flatMap(endings), ...folders.reverse()].map((folder) => segments(`${folder}/${name}`).join("/"));
  return candidates.find((path) => !path.startsWith("../") && file(path).exists());
}

function segments(path: string): string[] {
  const parts: string[] = [];
  for (const part of path.split(/[\\/]/)) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return parts;
}

function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

/** The extension, with all those of JavaScript and TypeScript as one. */
function language(path: string): string {
  return path.slice(path.lastIndexOf(".") + 1).replace(/^[cm]?[jt]sx?$/, "js");
}

/** "3-5, 9" for 3, 4, 5 and 9. */
function ranges(lines: number[]): string {
  const firsts = lines.filter((line, at) => lines[at - 1] !== line - 1);
  const lasts = lines.filter((line, at) => lines[at + 1] !== line + 1);
  return firsts.map((first, at) => (first === lasts[at] ? first : `${first}-${lasts[at]}`)).join(", ");
}
