// The studio: a new routine from a description.

import { form, labelled, lineBox, textBox } from "../edit/controls.js";
import { draft } from "../lib/drafts.js";
import { h } from "../lib/dom.js";
import { button, card, heading } from "../parts/basics.js";
import { proposer } from "../parts/job.js";

const IDEAS = {
  "Slowest tests": "Given the path of a JUnit XML report, list the ten slowest tests with their times in seconds. Hand off if the report has no test cases.",
  "Missing translations": "Given two JSON locale files, list the keys that the first has and the second lacks, as dotted paths.",
  "Spend by month": "Given a CSV with the columns date and amount, give the exact total for each month. Hand off if a date cannot be read.",
};

/** @type {() => Page} */
export function studioPage() {
  const state = draft("studio", () => ({ intent: "", name: "" }));
  const request = () => ({ intent: state.intent, name: state.name || undefined });
  const job = proposer({ key: "studio:", label: "Propose routine", path: "compose", request });
  const words = { required: true, class: "words", spellcheck: "true", placeholder: "What does it read, what does it give, and when should it hand over to the agent?" };
  const intent = textBox("What should it do?", state.intent, (text) => (state.intent = text), words);
  const name = lineBox("Name", state.name, (text) => (state.name = text), { placeholder: "Left empty, the model chooses", maxlength: 64 });
  const ideas = Object.entries(IDEAS).map(([label, text]) => button(label, () => (state.intent = intent.value = [intent.value, text].filter(Boolean).join("\n"))));
  /** @type {(title: string, text: string) => HTMLElement} */
  const step = (title, text) => h("li", h("strong", title), h("span.note", text));
  const steps = h(
    "ol.steps",
    step("A contract and examples", "The model writes them as data, and they are validated before anything runs."),
    step("Source", "It must pass every example, one of which it is never shown."),
    step("Your review", "Read the evidence, answer questions, then approve or discard it."),
  );
  const asking = form(job.start, intent, h("div.row.chips", h("span.label", "Ideas"), ideas), labelled("Name", name), job.element);
  const element = h(
    "div.stack",
    heading("Studio", "Describe a job that keeps coming back, and get a tested routine to review."),
    h("div.columns", card("What should it do?", null, asking), card("What happens next", null, steps)),
  );
  return { title: "Studio", element, refresh: job.refresh };
}
