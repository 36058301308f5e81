// Starting a proposal and watching it. The work goes on while the person looks elsewhere.

import { Refusal, changed, follow, get, post } from "../lib/api.js";
import { fill, h, icon } from "../lib/dom.js";
import { counted, number, toNumber } from "../lib/words.js";
import { button, note, notice, problem, prose, toast } from "./basics.js";

/** @type {Map<string, Job>} */
const jobs = new Map();

function allowanceNote(/** @type {Authoring} */ { ready, missing, connection, allowance }) {
  if (!ready) return notice("warn", prose(missing?.replace(", so nothing was sent", "") ?? ""));
  const { requests_left: left, requests_per_day: daily, spend_limit_usd: limit, today } = allowance;
  const dollars = (/** @type {unknown} */ usd) => `$${toNumber(usd).toFixed(2)}`;
  const money = limit != null && `, ${dollars(today.usd ?? 0)} of ${dollars(limit)} spent`;
  return note(`${number(left)} of ${counted(daily, "request")} left today`, money, ` · ${connection?.model ?? connection?.kind}`);
}

/**
 * The end of a form that stages a proposal: its submit button, the allowance and the progress.
 * @param {Work} work
 */
export function proposer({ key, label, path, request, needsModel = () => true }) {
  const element = h("div.stack");
  /** @type {Authoring | undefined} */
  let status;

  function draw() {
    const job = jobs.get(key);
    const running = job && !job.error;
    const flagged = job?.error instanceof Refusal && job.error.code === "looks_secret" && path !== "draft";
    const disabled = running || (needsModel() && status?.ready === false);
    const step = (/** @type {string} */ text) => h("li", icon("check"), h("span", prose(text)));
    fill(
      element,
      h(
        "div.row",
        h("button.primary", { disabled, "data-key": label }, label),
        running && button("Cancel", () => post("cancel", { operation: job.operation })),
        needsModel() ? status && allowanceNote(status) : note("No model is asked."),
      ),
      h("div.stack", { role: "status" }, running && h("ol.progress", job.steps.map(step)), !!job?.error && problem(job.error)),
      flagged && h("div", button("Send it anyway", () => start(true))),
    );
  }

  async function refresh() {
    status = await get("authoring", true).catch(() => status);
    draw();
  }

  function show() {
    draw();
    void refresh();
  }

  async function start(sendSecrets = false) {
    if (jobs.has(key) && !jobs.get(key)?.error) return;
    const [operation, from] = [crypto.randomUUID(), location.hash];
    /** @type {Job} */
    const job = { operation, steps: ["Checking the request"], show };
    jobs.set(key, job);
    draw();
    try {
      /** @type {Review} */
      const review = await follow(path, { ...request(), operation, send_secrets: sendSecrets || undefined }, (message) => {
        job.steps.push(message);
        job.show();
      });
      jobs.delete(key);
      const href = `#/proposals/${review.id}`;
      if (location.hash === from) location.hash = href;
      else toast(`The proposal for ${review.name} is ready.`, h("a", { href }, "Review it"));
      changed();
    } catch (error) {
      job.error = error;
      if (location.hash !== from) toast(problem(error));
    }
    job.show();
  }

  const underWay = jobs.get(key);
  if (underWay) underWay.show = show;
  show();
  return { element, draw, refresh, start: () => start() };
}
