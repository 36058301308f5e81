// Digests a linter's report, and can leave out what a baseline already had.
import { file, handoff, piped, source, type Rows, type Source } from "clearings";

type Input = { path?: string; baseline?: string; fail_on: "error" | "warning"; top: number };
type Level = "error" | "warning" | "note";
type Finding = { level: Level; rule: string; file: string; line: number; message: string };
/** `problems` say that some code went unchecked. `failedBuild` says so only if nothing else fails. */
type Report = { format: string; findings: Finding[]; problems: string[]; failedBuild?: boolean };

const LEVELS: Level[] = ["error", "warning", "note"];

export default function ({ path, baseline, fail_on, top }: Input) {
  const output = path === undefined ? piped() : undefined;
  const report = read(output ?? file(path!));
  if (typeof report === "string") return handoff(report, { path, exit_code: output?.exitCode });
  const earlier = baseline === undefined ? undefined : read(file(baseline));
  if (typeof earlier === "string") return handoff(`The baseline is unusable. ${earlier}`, { baseline });
  if (earlier && earlier.format !== report.format) return handoff("The baseline is in another format.", { baseline });

  const findings = earlier ? newSince(earlier.findings, report.findings) : report.findings;
  const levels: Record<Level, Finding[]> = { error: [], warning: [], note: [] };
  const rules = new Map<string, number>();
  for (const finding of findings) {
    levels[finding.level].push(finding);
    rules.set(finding.rule, (rules.get(finding.rule) ?? 0) + 1);
  }

  const { format, problems } = report;
  const failing = levels.error.length + (fail_on === "warning" ? levels.warning.length : 0);
  if (report.failedBuild && levels.error.length === 0)
    problems.push("The build failed, so some crates went unchecked.");
  if (output?.exitCode && report.findings.length === 0) problems.push(`The command exited with ${output.exitCode}.`);
  return {
    ok: failing === 0 && problems.length === 0,
    format,
    total: findings.length,
    errors: levels.error.length,
    warnings: levels.warning.length,
    known: earlier && report.findings.length - findings.length,
    rules: Object.fromEntries([...rules].sort((a, b) => b[1] - a[1])),
    findings: LEVELS.flatMap((level) => levels[level].slice(0, top))
      .slice(0, top)
      .map((finding) => ({ ...finding, message: finding.message.slice(0, 300) })),
    problems: problems.slice(0, 10),
  };
}

/** Edits move lines, so a finding is known by its file, rule and message, once for each time that it was there. */
function newSince(before: Finding[], after: Finding[]): Finding[] {
  const identity = ({ file, rule, message }: Finding) => `${file}\n${rule}\n${message}`;
  const [known, current] = [Map.groupBy(before, identity), Map.groupBy(after, identity)];
  const fresh: Finding[][] = [];
  current.forEach((alike, key) => {
    const old = known.get(key) ?? [];
    if (alike.length <= old.length) return;
    const oldLines = new Set(old.map(({ line }) => line));
    const likeliestFirst = alike.sort((a, b) => Number(oldLines.has(a.line)) - Number(oldLines.has(b.line)));
    fresh.push(likeliestFirst.slice(0, alike.length - old.length));
  });
  return fresh.flat();
}

/** The report, or why there is none. */
function read(report: Source): Report | string {
  try {
    for (const line of report.lines()) {
      if (line.startsWith('{"reason":')) return cargo(report);
      if (/^\s*(?:\{|\[\s*(?:[{\]]|$))/.test(line)) return document(report, line);
    }
    return "There is no JSON: the output is empty, or the linter was not asked for JSON or SARIF.";
  } catch (error) {
    if (error instanceof SyntaxError) return `The report is cut or malformed. ${error.message}`;
    throw error;
  }
}

function document(report: Source, firstLine: string): Report | string {
  // A wrapped command can print a banner before the JSON, and a complaint after it.
  const text = report.text();
  const end = Math.max(...["]\n", "}\n", "]\r", "}\r"].map((close) => `${text}\n`.lastIndexOf(close)));
  const json = JSON.parse(text.slice(text.indexOf(firstLine), end < 0 ? undefined : end + 1));
  if (Array.isArray(json.runs)) return sarif(json.runs);
  if (!Array.isArray(json) || !json.every((entry) => entry?.filePath && Array.isArray(entry.messages))) {
    return "The JSON is not SARIF, nor from ESLint or cargo.";
  }
  return json.length === 0 ? "The report lists no file, so nothing was checked." : eslint(json);
}

function cargo(report: Source): Report | string {
  const ends = (rows: Rows) => rows.group(["reason"], { count: "count" });
  let rows: Rows = report.jsonl();
  let reasons;
  try {
    reasons = ends(rows);
  } catch {
    // Cargo's progress lines are mixed in.
    const lines = report
      .match(/^(?:(?<json>\{"reason":.*)|)/)
      .where({ json: /./ })
      .toArray();
    rows = source(lines.map(({ json }) => json).join("\n")).jsonl();
    reasons = ends(rows);
  }
  if (!reasons.some(({ reason }) => reason === "build-finished"))
    return "Cargo's output is cut: the build never finishes.";
  const failedBuild = rows.where({ success: false }).count() > 0;

  // A file that is built for two targets gets each message twice.
  const messages = reasons.some(({ reason }) => reason === "compiler-message")
    ? rows.where({ "message.level": /^(?:error|warning)/ }).group(["message.rendered"], {
        level: ["first", "message.level"],
        code: ["first", "message.code"],
        message: ["first", "message.message"],
        spans: ["first", "message.spans"],
      })
    : [];
  const findings: Finding[] = [];
  for (const { level, code, message, spans } of messages) {
    const span = spans.find((each: any) => each.is_primary);
    if (!span && /^aborting due to|warnings? emitted$/.test(message)) continue;
    findings.push({
      level: level === "warning" ? "warning" : "error",
      rule: code?.code ?? "rustc",
      file: span?.file_name ?? "",
      line: span?.line_start ?? 0,
      message,
    });
  }
  return { format: "cargo", findings, problems: [], failedBuild };
}

function eslint(files: any[]): Report {
  const report: Report = { format: "eslint", findings: [], problems: [] };
  const shorten = projectPaths();
  for (const { filePath, messages } of files) {
    if (messages.length === 0) continue;
    const path = shorten(filePath);
    for (const { severity, ruleId, line = 0, message, fatal } of messages) {
      report.findings.push({
        level: severity === 2 ? "error" : "warning",
        rule: ruleId ?? "eslint",
        file: path,
        line,
        message,
      });
      if (fatal) report.problems.push(`${path} could not be parsed, so it went unchecked.`);
    }
  }
  return report;
}

function sarif(runs: any[]): Report | string {
  if (runs.length === 0 || runs.some((run) => !Array.isArray(run.results)))
    return "The SARIF has a run with no results, or no run.";
  const report: Report = { format: "sarif", findings: [], problems: [] };
  const shorten = projectPaths();
  for (const { tool, results, artifacts, invocations = [] } of runs) {
    const rules: any[] = [tool?.driver, ...(tool?.extensions ?? [])].flatMap((part) => part?.rules ?? []);
    const rulesById = new Map(rules.map((rule) => [rule.id, rule]));
    const locate = (item: any) => {
      const { artifactLocation, region } = item.locations?.[0]?.physicalLocation ?? {};
      const uri = artifactLocation?.uri ?? artifacts?.[artifactLocation?.index]?.location?.uri ?? "";
      return { file: shorten(uri), line: region?.startLine ?? 0 };
    };
    for (const result of results) {
      if (!isOpen(result)) continue;
      const id = result.ruleId ?? result.rule?.id ?? rules[result.ruleIndex]?.id ?? "unknown";
      const rule = rulesById.get(id);
      const level = result.level ?? rule?.defaultConfiguration?.level ?? "warning";
      const { text, id: template, arguments: values } = result.message ?? {};
      const wording: string = text ?? rule?.messageStrings?.[template]?.text ?? id;
      const message = values ? wording.replace(/\{(\d+)\}/g, (whole, index) => values[index] ?? whole) : wording;
      report.findings.push({ level: LEVELS.includes(level) ? level : "note", rule: id, ...locate(result), message });
    }
    for (const invocation of invocations) {
      const notices = [
        invocation.toolExecutionNotifications ?? [],
        invocation.toolConfigurationNotifications ?? [],
      ].flat();
      const errors = notices.filter(({ level }) => level === "error");
      report.problems.push(...errors.map((error) => `${locate(error).file} ${error.message?.text}`.trim()));
      if (invocation.executionSuccessful === false && errors.length === 0)
        report.problems.push("The tool did not finish.");
    }
  }
  return report;
}

function isOpen({ kind, baselineState, suppressions }: any): boolean {
  if (kind === "pass" || kind === "notApplicable" || baselineState === "absent") return false;
  return !suppressions?.some(({ status = "accepted" }) => status === "accepted");
}

/** Makes absolute paths relative to the project, so that a baseline from another checkout still matches. */
function projectPaths(): (path: string) => string {
  let root: string | undefined;
  let tries = 5;
  return (given) => {
    const path = (given.startsWith("file://") ? decodeURIComponent(given.slice(7)) : given).replaceAll("\\", "/");
    if (root === undefined && /^(?:\/|\w:\/)/.test(path) && !path.includes("/../") && tries-- > 0) {
      const parts = path.split("/");
      const depth = parts.findIndex((part, at) => at > 0 && part !== "" && file(parts.slice(at).join("/")).exists());
      if (depth > 0) root = `${parts.slice(0, depth).join("/")}/`;
    }
    return root !== undefined && path.startsWith(root) ? path.slice(root.length) : path;
  };
}
