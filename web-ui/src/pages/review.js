// A proposal's evidence, and the decision on it.

import { form, textBox } from "../edit/controls.js";
import { changed, get, post } from "../lib/api.js";
import { draft, forget } from "../lib/drafts.js";
import { h, update } from "../lib/dom.js";
import { brief, counted, number, routineHref } from "../lib/words.js";
import { badge, button, card, explained, fold, note, notice, prose, toast, when } from "../parts/basics.js";
import { diffBlock, jsonBlock, sourceBlock } from "../parts/code.js";
import { findingList } from "../parts/findings.js";
import { proposer } from "../parts/job.js";
import { outcomeBlock, titled } from "../parts/outcome.js";

/** @type {Record<Review["state"], [Tone, string]>} */
const STATES = {
  staged: ["good", "Every example passes. Nothing changes until you approve."],
  failed: ["bad", "It does not pass every example, so it cannot be used. Nothing has changed."],
  approved: ["plain", "It has been approved."],
  discarded: ["plain", "It was discarded."],
  stale: ["warn", "The routine has changed since this was staged. Propose the change again."],
  altered: ["bad", "It no longer matches its digest, so it cannot be used."],
};
const AUTHORS = { person: "a person", agent: "an agent", model: "a model", upgrade: "an upgrade" };

/** @type {(id: string) => Promise<Page>} */
export async function reviewPage(id) {
  const element = h("div.stack");
  const draw = (/** @type {Review} */ review) => update(element, review.state, () => view(review));
  /** @type {Review} */
  const review = await get(`proposals/${id}`);
  draw(review);
  return { title: `Review of ${review.name}`, element, refresh: () => get(`proposals/${id}`, true).then(draw) };
}

function view(/** @type {Review} */ review) {
  const { name, base_version: base, state, notices, error, questions, warnings, findings, checks, replay } = review;
  const [tone, verdict] = STATES[state];
  const title = h("div.row", h("h1", base ? "Update to " : "New routine ", h("span.mono", name)), !!base && badge(`from v${base}`));
  const source = base ? (review.source_diff ? diffBlock(review.source_diff) : note("Unchanged.")) : sourceBlock(review.source);
  const open = state === "staged" || state === "failed";
  return [
    h("header.heading", h("div.row.spread", title, decisions(review)), h("p.lead", review.change)),
    notice(tone, verdict),
    error && notice("bad", explained(error)),
    [...notices, ...warnings].map((text) => notice("warn", prose(text))),
    h(
      "div.columns",
      h(
        "div.stack",
        examplesCard(review),
        card("Source", null, source),
        replay.changed.length > 0 && replayCard(review),
        checks.length > 0 && card("On other inputs and damaged fixtures", null, findingList(checks)),
        card("Contract", null, findings.length > 0 && findingList(findings), review.contract_diff ? diffBlock(review.contract_diff) : note("Unchanged.")),
      ),
      h(
        "div.stack",
        questions.length > 0 && card("The model asks", null, h("ul.questions", questions.map((question) => h("li", question)))),
        !base && open && revisionCard(review),
        factsCard(review),
      ),
    ),
  ];
}

function decisions(/** @type {Review} */ { name, digest, state, base_version: base, author }) {
  const finish = (/** @type {string} */ href, /** @type {string} */ message) => {
    location.hash = href;
    toast(message);
    changed();
  };
  const approve = async () => {
    const { version } = await post("approve", { digest }).finally(changed);
    if (author === "model" || author === "person") forget(base ? `expand:${name}` : "studio");
    finish(routineHref(name), `${name} v${version} is active. Undo is under History.`);
  };
  const discard = () => post("discard", { digest }).then(() => finish(base ? routineHref(name) : "#/new", "Discarded."));
  if (state === "approved") return h("a.button", { href: routineHref(name) }, `Open ${name}`);
  return h(
    "div.row",
    h("a.button", { href: base ? routineHref(name, "expand") : "#/new" }, "Back to editing"),
    state !== "discarded" && button("Discard", discard),
    state === "staged" && button(base ? "Use update" : "Use routine", approve, { icon: "check", class: "primary" }),
  );
}

function examplesCard(/** @type {Review} */ { examples }) {
  const folds = examples.map(({ name, ok, input, expected, actual, difference, withheld, new: added }) => {
    const summary = [badge(ok ? "pass" : "fail", ok ? "good" : "bad"), name, added && badge("new", "accent"), withheld && badge("withheld from the model")];
    const body = () => [
      difference && note("They first differ at ", h("code", difference.path), "."),
      titled("Input", jsonBlock(input)),
      h("div.pair", titled("Expected", outcomeBlock(expected)), titled("Actual", outcomeBlock(actual))),
    ];
    return fold(summary, body, !ok || withheld);
  });
  return card("Examples", note(`${examples.filter(({ ok }) => ok).length} of ${examples.length} pass`), h("div.folds", folds));
}

function replayCard(/** @type {Review} */ { replay }) {
  const folds = replay.changed.map(({ input, before, after }) =>
    fold(h("span.mono", brief(input)), () => h("div.pair", titled("Now", outcomeBlock(before)), titled("With the update", outcomeBlock(after)))),
  );
  return card("Recent tests whose answer changes", note(`${folds.length} of ${replay.runs}`), h("div.folds", folds));
}

function factsCard(/** @type {Review} */ { author, connection, at, capabilities, spent, replay, digest }) {
  const tokens = `${number(spent.input_tokens)} in, ${number(spent.output_tokens)} out${spent.unreported ? ", and some unreported" : ""}`;
  /** @type {[string, Child][]} */
  const facts = [
    ["Written by", connection ?? AUTHORS[author]],
    ["Staged", when(at)],
    ["May read", capabilities.join(", ") || "nothing"],
    ["Requests", number(spent.requests)],
    ["Tokens", spent.requests > 0 && tokens],
    ["Replay", replay.runs > 0 && `${counted(replay.runs, "recent test")}, ${replay.changed.length} changed`],
    ["Digest", h("span.mono", digest)],
  ];
  return card("Details", null, h("dl.facts.plain", facts.map(([label, value]) => value && [h("dt", label), h("dd", value)])));
}

function revisionCard(/** @type {Review} */ { id }) {
  const state = draft(`revise:${id}`, () => ({ intent: "" }));
  const job = proposer({ key: `revise:${id}`, label: "Revise", path: "compose", request: () => ({ revises: id, intent: state.intent }) });
  const box = textBox("Answers and corrections", state.intent, (text) => (state.intent = text), { required: true, class: "words" });
  return card("Answers and corrections", null, form(job.start, box, job.element));
}
