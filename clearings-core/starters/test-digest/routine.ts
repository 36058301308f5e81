// Digests a test run. Totals come from the runner's own summary, and any doubt goes into `problems`.
import { file, glob, handoff, piped, type Source, type XmlElement } from "clearings";

type Input = { path?: string; top: number };
/** The cause is worked out only for the failures that are shown. */
type Failure = { name: string; explain: () => { cause: string; at?: string } };
type Digest = { passed: number; failed: number; skipped: number; failures: Failure[]; problems: string[] };

// eslint-disable-next-line no-control-regex -- a colour code starts with one
const COLOUR = /\x1b(?:\[[\d;]*[A-Za-z]|\(B)/g;
const PYTEST_SUMMARY = /^(?:=+ )?((?:\d+ [a-z]+(?: [a-z]+)?, )*\d+ [a-z]+(?: [a-z]+)?|no tests ran) in \d+\.\d+s/gm;
const TAP_FAILURE = /^( *)not ok \d+ - (.*)\n +---((?:\n(?:\1 {2}(?!\.\.\.$).*)?$)*)/gm;

export default function ({ path, top }: Input) {
  const digest: Digest = { passed: 0, failed: 0, skipped: 0, failures: [], problems: [] };
  const formats = new Set<string>();
  const output = path === undefined ? piped() : undefined;
  const reports = output ? [output] : reportsAt(path!).map((each) => file(each));
  if (reports.length === 0) return handoff("No report was found.", { path });

  for (const report of reports) {
    const doubt = read(report, digest, formats);
    if (doubt) return handoff(doubt, { exit_code: output?.exitCode, last_lines: tail(report) });
  }

  const { passed, failed, skipped, failures, problems } = digest;
  if (passed + failed === 0) problems.push("No test ran.");
  if (failed === 0 && output?.exitCode) problems.push(`The command exited with ${output.exitCode}.`);
  return {
    ok: failed === 0 && problems.length === 0,
    format: [...formats].join("+"),
    total: passed + failed + skipped,
    passed,
    failed,
    skipped,
    failures: failures.slice(0, top).map(({ name, explain }) => ({ name, ...explain() })),
    problems,
  };
}

function reportsAt(path: string): string[] {
  if (path.includes("*")) return glob(path);
  return file(path).stat().kind === "directory" ? glob(`${path}/**/*.xml`) : [path];
}

/** Adds one report to the digest, or says why it cannot. */
function read(report: Source, digest: Digest, formats: Set<string>): string | undefined {
  if (isXml(report)) {
    formats.add("junit");
    return readJunit(report, digest);
  }
  const text = plainText(report);
  const runners = Object.entries({ cargo, pytest, jest, node }).filter(([, runner]) => runner(text, digest));
  runners.forEach(([name]) => formats.add(name));
  if (runners.length === 0)
    return "The output has no summary from cargo, pytest, Jest or Node: it is empty, cut or unknown.";
}

function isXml(report: Source): boolean {
  for (const line of report.lines()) if (line.trim() !== "") return /^\s*<(?:\?xml|!--|testsuite)/.test(line);
  return false;
}

/** `lines()` forgives the invalid bytes that tests print, and evens out line ends. */
function plainText(report: Source): string {
  return report.lines().toArray().join("\n").replace(COLOUR, "");
}

function tail(report: Source): string[] {
  return plainText(report).slice(-1500).split("\n").slice(-15);
}

function readJunit(report: Source, digest: Digest): string | undefined {
  try {
    const root = report.xml();
    if (!/^testsuites?$/.test(root.name)) return `The root element is <${root.name}>, so this is not JUnit XML.`;
    const listed = addSuite(root, digest);
    const unlisted = Object.keys(root.attributes).length === 0 ? failedInComments(report) - listed : 0;
    if (unlisted > 0) {
      digest.failed += unlisted;
      digest.problems.push(`The report counts ${unlisted} failed that it does not list.`);
    }
  } catch (error) {
    if (error instanceof SyntaxError) return error.message;
    throw error;
  }
}

/** Node writes a test that has subtests as a suite, and the test's own failure only into its closing comments. */
function failedInComments(report: Source): number {
  const comments = report.match(/^(?:\t<!-- (?:fail|cancelled) (?<count>\d+) -->|)/);
  return comments.group([], { failed: ["sum", "count"] })[0].failed;
}

/** Gives the number of faults that it found, to hold against what the suite declares. */
function addSuite(suite: XmlElement, digest: Digest): number {
  let found = 0;
  // Most are bare cases, which passed.
  const others = suite.children.filter(
    (child) => child.name !== "testcase" || child.children.length > 0 || child.attributes.status !== undefined,
  );
  digest.passed += suite.children.length - others.length;
  for (const child of others) {
    if (child.name === "testcase") found += addCase(child, digest);
    else if (child.name === "testsuite" || child.name === "testsuites") found += addSuite(child, digest);
    else if (isFault(child)) found += addCase({ ...suite, children: [child] }, digest);
  }
  const { name = "The report", failures = 0, errors = 0 } = suite.attributes;
  const declared = Number(failures) + Number(errors);
  if (declared > 0 && found === 0) digest.problems.push(`${name} declares ${declared} failed, and lists none.`);
  return found || declared;
}

function addCase({ attributes, children }: XmlElement, digest: Digest): number {
  const { classname, name = "(unnamed)", status = "" } = attributes;
  const isTodo = children.some((child) => child.name === "skipped" && child.attributes.type === "todo");
  const fault = isTodo ? undefined : children.find(isFault);
  if (!fault && !/^(?:fail|error)/.test(status)) {
    const skipped = children.some((child) => child.name === "skipped") || /^(?:notrun|disabled|skip)/.test(status);
    digest[skipped ? "skipped" : "passed"] += 1;
    return 0;
  }
  const explain = () => {
    const text = (fault?.text ?? "").replace(COLOUR, "");
    const { message = "", type = status } = fault?.attributes ?? {};
    // pytest's message can be a bare "collection failure", and that of some others a bare "Failed".
    const vague = /^(?:collection failure|failed|)$/i.test(message);
    return { cause: brief(vague ? pythonCause(text) || text || message || type : message), at: place(text) };
  };
  digest.failed += 1;
  digest.failures.push({ name: classname && !name.startsWith(classname) ? `${classname}.${name}` : name, explain });
  return 1;
}

function isFault({ name }: XmlElement): boolean {
  return name === "failure" || name === "error";
}

function cargo(text: string, digest: Digest): boolean {
  if (!text.includes("test result: ") && !text.includes("running ") && !text.includes("could not compile"))
    return false;
  const marks = all(
    text,
    /^(?:running \d+ tests?$|test result: .*|error: could not compile .*|error: (?:doc)?test failed.*)/gm,
  );
  const starting = (prefix: string) => marks.filter((mark) => mark.startsWith(prefix));
  const [started, results, broken] = [starting("running"), starting("test result"), starting("error: could")];
  if (marks.length === 0) return false;

  const counts = tally(results.join());
  digest.passed += counts("passed") + counts("measured");
  digest.failed += counts("failed") + broken.length;
  digest.skipped += counts("ignored");
  const announced = /^ +(?:Running|Doc-tests) .*\s*$/.test(text.trimEnd().slice(-300).split("\n").at(-1)!);
  if (started.length !== results.length || announced) {
    const signal = /\((?:signal|exit status|exit code): .*\)$/m.exec(text)?.[0] ?? "";
    digest.problems.push(`A test program crashed, or the output is cut. ${signal}`.trim());
  } else if (counts("failed") === 0 && broken.length === 0 && starting("error").length > 0) {
    digest.problems.push(starting("error")[0]);
  }

  if (broken.length > 0) {
    const errors = new Set(all(text, /^error(?:\[\w+\])?: .*(?:\n.+)*/gm));
    const causes = [...errors].filter((error) => !error.startsWith("error: could not compile"));
    for (const error of causes.length > 0 ? causes : broken) {
      digest.failures.push({ name: "(compile error)", explain: () => ({ cause: brief(error), at: place(error) }) });
    }
  }
  // Each program ends with the names of its failures, after what each of them printed.
  if (counts("failed") === 0) return true;
  for (const program of text.split("\ntest result: ")) {
    const listAt = program.lastIndexOf("\nfailures:\n    ");
    if (listAt < 0) continue;
    for (const name of all(program.slice(listAt), /^ {4}.+/gm).map((line) => line.trim())) {
      digest.failures.push({ name, explain: () => rustCause(program.slice(0, listAt), name) });
    }
  }
  return true;
}

function rustCause(program: string, name: string) {
  const captured = program.split(`\n---- ${name} stdout ----\n`)[1]?.split("\n---- ")[0];
  const uncaptured = program.indexOf(`thread '${name}'`);
  const body = captured ?? (uncaptured < 0 ? "" : program.slice(uncaptured));
  const panic = /panicked at (.*):\n([^]*?)(?:\n(?:stack backtrace:|note: run with|test |\n)|$)/.exec(body);
  return panic ? { cause: brief(panic[2]), at: panic[1] } : { cause: brief(body), at: place(body) };
}

function pytest(whole: string, digest: Digest): boolean {
  const text = withoutInnerRuns(whole);
  const summaries = all(text, PYTEST_SUMMARY).filter((line) =>
    /passed|failed|skipped|error|deselected|warning|no tests/.test(line),
  );
  const sessions = text.split("= test session starts =").length - 1;
  if (sessions > summaries.length)
    digest.problems.push("A pytest run has no summary: it crashed, or the output is cut.");
  if (summaries.length === 0) return false;

  const counts = tally(summaries.join());
  const failed = counts("failed") + counts("errors?");
  digest.passed += counts("passed") + counts("xpassed");
  digest.failed += failed;
  digest.skipped += counts("skipped") + counts("xfailed");
  for (const line of all(text, /\n(?:!!!+ .*|FAIL Required test coverage.*|INTERNALERROR> \w+: .*)/g)) {
    digest.problems.push(line.replace(/^[\s!]+|[ !]+$/g, ""));
  }
  if (failed > 0) pytestFailures(text, digest);
  return true;
}

/** A failed test's captured output can hold a run or a summary of its own, as in the tests of a pytest plugin. */
function withoutInnerRuns(text: string): string {
  if (!text.includes("- Captured ")) return text;
  const marks = new RegExp(`^=+ (?:FAILURES|ERRORS|test session starts) =+$|${PYTEST_SUMMARY.source}.*`, "gm");
  let [kept, from, depth, isFailing] = ["", 0, 0, false];
  for (const { 0: mark, 1: counts, index } of text.matchAll(marks)) {
    if (mark.includes("session starts")) {
      if (isFailing && depth++ === 0) [kept, from] = [kept + text.slice(from, index), index];
    } else if (!counts) isFailing = true;
    else if (depth > 0) {
      if (--depth === 0) from = index + mark.length;
    } else if (/\d (?:failed|error)/.test(counts)) isFailing = false;
    else if (isFailing) [kept, from] = [kept + text.slice(from, index), index + mark.length];
  }
  // Failures that no summary counts belong to a run that was cut, so what follows them is not inside it.
  return isFailing ? `${text}\n!!! A pytest run lists failures and has no summary of them.` : kept + text.slice(from);
}

/** The short summary has each failure's full name, and the sections above it have the whole cause. */
function pytestFailures(text: string, digest: Digest) {
  const sections = new Map<string, string[]>();
  let summary = "";
  for (const [heading, part] of split(text, /\n===+ (.+?) ===+/)) {
    if (heading === "short test summary info") summary += part;
    if (heading !== "FAILURES" && heading !== "ERRORS") continue;
    for (const [title, body] of split(part, /\n_+ ([^_\s].*?|_\S.*?) _+(?=\n)/)) {
      const name = title.replace(/^ERROR (?:at \w+ of|collecting) /, "");
      sections.set(name, [...(sections.get(name) ?? []), body]);
    }
  }
  const add = (name: string, section: string, line = "") => {
    const explain = () => {
      const body = section.split(/\n-+ Captured /)[0];
      return { cause: brief(pythonCause(body) || line || body), at: place(body) };
    };
    digest.failures.push({ name, explain });
  };
  for (const [, id, line] of summary.matchAll(/^(?:FAILED|ERROR) ([^[\n]+?(?:\[.*?\])?)(?: - (.*))?$/gm)) {
    const title = id.replace(/^[^[]+/, (path) => path.split("::").slice(1).join(".") || path);
    add(id, sections.get(title)?.shift() ?? "", line);
  }
  for (const [name, bodies] of sections) for (const body of bodies) add(name, body);
}

function pythonCause(trace: string): string {
  const marked = all(trace, /^E .*(?:\nE\b.*)*/gm).at(-1);
  return marked?.replace(/^E */gm, "") ?? /^Traceback \(.*(?:\n .*)+\n([^]*)/m.exec(trace)?.[1] ?? "";
}

function jest(text: string, digest: Digest): boolean {
  // A suite that reports after the last summary belongs to a run that never ended.
  const end = text.lastIndexOf("Test Suites: ");
  const isCut = /(?:^|\n) ?(?:PASS|FAIL) +\S+\.[cm]?[jt]sx?\b/.test(text.slice(end + 1));
  if (isCut) digest.problems.push("A Jest run has no summary: it crashed, or the output is cut.");
  if (end < 0) return false;
  const summaries = [...text.matchAll(/^Test Suites: (.*total)\nTests: (.*total)/gm)];
  if (summaries.length === 0) return false;
  const [suites, tests] = [1, 2].map((group) => tally(summaries.map((summary) => summary[group]).join()));

  let broken = 0;
  const firstTelling = text.replace(/^Summary of all failing tests$[^]*?^Test Suites: /gm, "Test Suites: ");
  for (const [suite, part] of split(`\n${firstTelling}`, /\n ?FAIL +(.*)/)) {
    for (const [title, body] of split(part.split(/\n(?: ?PASS |Test Suites: )/)[0], /\n {2}● (.*)/)) {
      if (title === "Console") continue;
      if (title === "Test suite failed to run") broken += 1;
      const explain = () => ({ cause: jestCause(body), at: place(body) });
      digest.failures.push({ name: `${suite.replace(/^\.\/| \([\d.]+ m?s.*/g, "")} › ${title}`, explain });
    }
  }
  // Jest leaves a suite that did not load out of its count of tests.
  digest.passed += tests("passed");
  digest.failed += tests("failed") + broken || suites("failed");
  digest.skipped += tests("skipped") + tests("todo");
  if (suites("passed") + suites("failed") + suites("skipped") < suites("total"))
    digest.problems.push("Not every Jest suite ran.");
  digest.problems.push(...all(text, /^Jest: .*threshold.*/gm));
  return true;
}

function jestCause(body: string): string {
  const message = body
    .split("\n    Details:\n")
    .at(-1)!
    .split(/\n +(?:>? *\d+ \||at )/)[0];
  return brief(message.replace(/^ {4}/gm, ""));
}

/** `node --test`, as TAP or from the spec reporter. */
function node(text: string, digest: Digest): boolean {
  if (!text.includes(" duration_ms") && !text.includes("TAP version ")) return false;
  const summaries = all(text, /^[#ℹ] tests \d+\n(?:[#ℹ] [a-z]+ \d+\n){6}/gm);
  if (all(text, /^TAP version \d+\n# /gm).length > summaries.filter((each) => each[0] === "#").length)
    digest.problems.push("A Node run has no summary: it crashed, or the output is cut.");
  if (summaries.length === 0) return false;

  const before = digest.failures.length;
  const add = (name: string, at: string | undefined, cause: () => string) => {
    if (!/ # TODO\b/.test(name)) digest.failures.push({ name, explain: () => ({ cause: brief(cause()), at }) });
  };
  for (const [, indent, name, body] of text.matchAll(TAP_FAILURE)) {
    const fields = body.replaceAll(`\n${indent}  `, "\n");
    const error = /^error: (?:\|-?\n((?:(?: .*)?\n)+)|'?(.*?)'?$)/m.exec(fields);
    if (fields.includes("failureType: 'subtestsFailed'")) continue;
    add(name, /^location: '(.*)'/m.exec(fields)?.[1], () => (error?.[1] ?? error?.[2] ?? "").replace(/^ {2}/gm, ""));
  }
  for (const [, at, title, body] of text.matchAll(/^test at (.*)\n✖ (.*)((?:\n(?: .*)?$)*)/gm)) {
    if (/\) # /.test(title)) continue; // A to-do, with its reason.
    add(title.replace(/ \([\d.]+ms\)$/, ""), at, () => body.split(/\n +at /)[0].replace(/^ {2}/gm, ""));
  }
  const counts = tally(summaries.join().replace(/([a-z]+) (\d+)/g, "$2 $1"));
  digest.passed += counts("pass");
  // Node leaves a suite whose hook failed out of its counts.
  digest.failed += Math.max(counts("fail") + counts("cancelled"), digest.failures.length - before);
  digest.skipped += counts("skipped") + counts("todo");
  digest.problems.push(...all(text, /^[#ℹ] Error: .*does not meet threshold.*/gm).map((line) => line.slice(2)));
  return true;
}

function all(text: string, pattern: RegExp): string[] {
  return text.match(pattern) ?? [];
}

/** Cuts text at each heading, into what the heading's one group caught and the text below it. */
function split(text: string, heading: RegExp): [string, string][] {
  const pieces = text.split(heading);
  return Array.from({ length: pieces.length >> 1 }, (_, at) => [pieces[2 * at + 1], pieces[2 * at + 2]]);
}

/** Reads text such as "2 failed, 3 passed" into a sum for each word. */
function tally(text: string): (word: string) => number {
  return (word) => all(text, new RegExp(`\\d+ ${word}\\b`, "g")).reduce((sum, count) => sum + parseInt(count), 0);
}

/** The first `file:line` that is not in a library. */
function place(text: string): string | undefined {
  const places = all(text.replaceAll("file://", ""), /[\w./\\@-]+\.[a-z]+:\d+/g);
  return places.find((each) => !/node_modules|site-packages|\/lib\/python|^\/rustc\//.test(each));
}

function brief(cause: string): string {
  const lines = cause.split("\n").filter((line) => line.trim() !== "");
  return lines.slice(0, 10).join("\n").trim().slice(0, 600) || "(the output gives no cause)";
}
