// What a check found, the most severe first.

import { h } from "../lib/dom.js";
import { badge, explained, notice, prose } from "./basics.js";

/** @type {Record<Finding["severity"], Tone>} */
const TONES = { error: "bad", warning: "warn", info: "plain" };
const rank = (/** @type {Finding} */ { severity }) => Object.keys(TONES).indexOf(severity);

/** @type {(findings: Finding[], action?: (finding: Finding) => Child) => HTMLElement} */
export function findingList(findings, action) {
  const row = (/** @type {Finding} */ finding) =>
    h("li", badge(finding.safety ?? finding.severity, TONES[finding.severity]), h("div", explained(finding)), action?.(finding));
  return h("ul.findings", findings.toSorted((one, other) => rank(one) - rank(other)).map(row));
}

/** @type {(report: CheckReport, action?: (finding: Finding) => Child) => Child} */
export function reportView({ ok, summary, findings }, action) {
  const doubtful = findings.some(({ severity }) => severity === "warning");
  return [notice(ok ? (doubtful ? "warn" : "good") : "bad", prose(summary)), findings.length > 0 && findingList(findings, action)];
}
