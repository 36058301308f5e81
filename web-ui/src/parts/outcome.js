// How a call ended, what it read and what it logged.

import { h, icon } from "../lib/dom.js";
import { counted, size } from "../lib/words.js";
import { badge, explained, fold, notice, prose } from "./basics.js";
import { block, jsonBlock } from "./code.js";
import { outputView } from "./output.js";

/** @type {Record<Status, [string, Tone, Icon]>} */
const STATUSES = {
  completed: ["Completed", "good", "check"],
  needs_agent: ["Needs the agent", "warn", "handoff"],
  failed: ["Failed", "bad", "cross"],
};

export function statusBadge(/** @type {Status} */ status) {
  const [label, tone, name] = STATUSES[status];
  return h(`span.badge.${tone}`, icon(name), label);
}

export function statusMark(/** @type {Status} */ status) {
  const [label, tone, name] = STATUSES[status];
  return h(`span.mark.${tone}`, { role: "img", "aria-label": label, title: label }, icon(name));
}

/** An outcome or an expectation, in little room. */
export function outcomeBlock(/** @type {Outcome} */ { status, output, reason, context, error }) {
  if (status === "completed") return jsonBlock(output);
  if (error) return notice("bad", explained(error));
  return [notice("warn", "A handoff to the agent", reason && `: ${reason}`), context != null && jsonBlock(context)];
}

/** @type {(title: string, ...body: Child[]) => HTMLElement} */
export const titled = (title, ...body) => h("div.stack.tight", h("h3", title), body);

/** @type {(run: Run) => Child} */
export function runView({ status, output, reason, context, error, receipt, console: logged, warnings }) {
  return [
    status === "completed" && output?.ok === false && notice("warn", prose("Its verdict is negative: `ok` is false.")),
    status === "completed" && outputView("Output", output),
    status === "needs_agent" && [notice("warn", reason), context != null && outputView("Context", context)],
    error && notice("bad", h("strong.mono", error.code), explained(error)),
    warnings?.map((warning) => notice("warn", prose(warning))),
    h("div.folds", receiptView(receipt), logged && fold(["Console", badge(counted(logged.length, "line"))], () => block(logged.join("\n")), true)),
  ];
}

export function receiptView(/** @type {Receipt} */ { root, files, bytes, paths = [], problems }) {
  const summary = [
    "Receipt",
    h("span.note", `${counted(files, "file")}, ${size(bytes)}`),
    problems.length > 0 && badge(counted(problems.length, "problem"), "warn"),
  ];
  const read = [...paths, ...(files > paths.length ? [`and ${files - paths.length} more`] : [])];
  const body = () => [
    h("dl.facts", h("dt", "Folder"), h("dd", root), h("dt", "Read"), h("dd", read.join("\n") || "nothing")),
    problems.map(({ path, message, samples }) =>
      notice("warn", h("p", path && !message.includes(path) && [h("code", path), " "], prose(message)), samples && block(samples.join("\n"))),
    ),
  ];
  return fold(summary, body, problems.length > 0);
}
