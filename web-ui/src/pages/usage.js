// The books: what agents spent in this project. Nothing here claims a saving.

import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { counted, duration, number, toNumber } from "../lib/words.js";
import { card, heading, note, notice, problem, prose } from "../parts/basics.js";
import { table } from "../parts/output.js";
import { learningCards } from "./learning.js";

const CLIENTS = { claude: "Claude Code", codex: "Codex" };
const COUNTERS = { input: "Input", cache_read: "Cache read", cache_write: "Cache write", output: "Output", reasoning: "Reasoning" };
const STAGES = {
  startup: "Start-up and context",
  producing: "Producing a call",
  approval: "Approval",
  tool: "The tool, to the client",
  native: "Reads and execution",
  interpreting: "Interpreting a result",
};

/** @type {() => Page} */
export function usagePage() {
  /** @type {(path: string, view: (answer: any) => Child) => HTMLElement} */
  const section = (path, view) => {
    const element = h("div.stack", h("ol.progress", h("li", "Reading transcripts")));
    void get(path).then(view, problem).then((shown) => fill(element, shown));
    return element;
  };
  const lead = "From this project's Claude Code and Codex transcripts, read on this machine.";
  return { title: "Usage", element: h("div.stack", heading("Usage and learning", lead), section("learn", learningCards), section("usage", books)) };
}

/** A table whose first `labels` columns are words, and the rest figures. @type {(header: string[], labels: number, rows: string[][]) => HTMLElement} */
function figures(header, labels, rows) {
  const cells = (/** @type {string[]} */ row) => row.map((text, index) => h(index < labels ? "td" : "td.number", text));
  return table(header, rows.map(cells), header.map((_, index) => index >= labels));
}

function books(/** @type {Usage} */ usage) {
  const { models, routines, problems } = usage;
  return [
    problems.map(({ path, message }) => notice("warn", h("code", path), " was not read whole: ", message)),
    models.length ? tokensCard(usage) : card("Tokens", null, note("No transcript has a response in this project yet.")),
    h("div.columns.even", routines.length > 0 && costsCard(usage), models.length > 0 && timeCard(usage)),
  ];
}

function tokensCard(/** @type {Usage} */ { models, files }) {
  const rows = models.map((model) => [
    CLIENTS[model.client],
    model.model,
    number(model.responses),
    ...Object.keys(COUNTERS).map((name) => (model[name] == null ? "unknown" : `${model.unreported?.[name] ? "at least " : ""}${number(model[name])}`)),
  ]);
  const meaning = "The cache is beside input for Claude Code and within it for Codex. Reasoning is within output. `clearings usage --prices FILE` adds money.";
  return card("Tokens", note(counted(files, "transcript")), figures(["Client", "Model", "Responses", ...Object.values(COUNTERS)], 2, rows), note(prose(meaning)));
}

function costsCard(/** @type {Usage} */ { routines, standing }) {
  const rows = routines.flatMap(({ routine, accounts }) =>
    Object.entries(accounts).map(([work, it]) => [routine ?? "no routine", work, number(it.round_trips), number(it.tokens)]),
  );
  const offers = routines.filter(({ offered }) => offered > 0);
  return card(
    "What routines cost",
    null,
    figures(["Routine", "Work", "Round trips", "Tokens"], 2, rows),
    offers.map(({ routine, offered, offered_not_chosen: passed }) => note(`${routine}: offered ${counted(offered, "time")}, not chosen ${passed}.`)),
    standing.estimated_tokens > 0 && note(`Tool definitions and hints cost about ${number(standing.estimated_tokens)} input tokens more.`),
    note(prose("These are costs. Only `clearings compare` can show a saving.")),
  );
}

function timeCard(/** @type {Usage} */ { clocks }) {
  const rows = Object.entries(STAGES).map(([stage, label]) => {
    const { total_ms: total = null, measured = 0, unknown = 0 } = clocks[stage] ?? {};
    return [label, total === null ? "unknown" : duration(toNumber(total) / measured), number(measured), number(unknown)];
  });
  return card("Time", null, figures(["Stage", "Mean", "Measured", "Not exposed"], 1, rows));
}
