// What is worth saving: repeated work in transcripts, and trouble that keeps coming back.

import { form } from "../edit/controls.js";
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted, number, routineHref } from "../lib/words.js";
import { badge, button, card, fold, note, notice, prose } from "../parts/basics.js";
import { block } from "../parts/code.js";
import { proposer } from "../parts/job.js";
import { statusBadge } from "../parts/outcome.js";
import { addExample } from "./expansion.js";

const SHOWN = 20;

/** @type {(learning: Learning) => Child} */
export function learningCards({ report: { candidates, examples, regressions }, excerpts }) {
  const folds = candidates.slice(0, SHOWN).map((candidate) => candidateFold(candidate, excerpts[candidate.id] ?? []));
  const rest = candidates.length > SHOWN && note(prose(`\`clearings learn --all\` lists ${candidates.length - SHOWN} more.`));
  return [
    regressions.map(({ routine, version, previous, cause }) =>
      notice("bad", h("p", `${routine} v${version} fails a call that v${previous} passes. `, h("a", { href: routineHref(routine) }, "Undo it under History")), note(cause)),
    ),
    card("Worth saving", note("Costliest first"), folds.length ? h("div.folds", folds) : note("No repeated read-only work has been found yet."), rest),
    examples.length > 0 && card("Recurring handoffs and failures", null, h("ul.findings", examples.map(offerRow))),
  ];
}

/** @type {(candidate: Candidate, excerpts: string[]) => HTMLElement} */
function candidateFold({ id, kind, summary, occurrences, round_trips: trips, tokens, routine }, excerpts) {
  const cost = `${counted(occurrences, "time")} · ${counted(trips, "round trip")} · ${number(tokens)} tokens`;
  return fold([badge(kind), h("span.mono.summary", summary), h("span.note", cost)], () => {
    const job = proposer({ key: `draft:${id}`, label: "Draft a routine", path: "draft", request: () => ({ candidate: id, excerpts }) });
    return [
      routine && notice("accent", h("a", { href: routineHref(routine) }, routine), " may do this already."),
      note("Drafting sends these excerpts, and nothing else of the transcripts."),
      block(excerpts.join("\n\n")),
      form(job.start, job.element),
    ];
  });
}

/** @type {(offer: Trouble) => HTMLElement} */
function offerRow({ routine: name, status, cause, count, example }) {
  const keep = async () => addExample((await get(`routines/${name}`)).routine, example);
  const about = h("div", h("p", h("a", { href: routineHref(name) }, name), `, ${counted(count, "time")}`), note(cause));
  return h("li", statusBadge(status), about, button("Turn into an example", keep, { icon: "plus" }));
}
