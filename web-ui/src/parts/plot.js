// Calls by day, stacked by purpose.

import { h, svg } from "../lib/dom.js";
import { counted } from "../lib/words.js";

/** @type {Purpose[]} */
const PURPOSES = ["reuse", "test", "unclassified"];
const [STEP, HEIGHT] = [10, 64];

const total = (/** @type {Day} */ day) => day.reuse + day.test + day.unclassified;
/** Such as "04 Jan". `Intl` would first load its time zones, which holds up the first page. */
const date = (/** @type {Day} */ { day }) => new Date(day).toUTCString().slice(5, 11);

/** @param {Day[]} days */
export function plot(days) {
  const peak = Math.max(...days.map(total));
  const columns = days.map((day, index) => {
    let top = HEIGHT;
    const bar = (/** @type {string} */ kind, /** @type {number} */ height) =>
      svg("rect", { class: kind, x: index * STEP + 1, y: (top -= height), width: STEP - 2, height });
    const used = PURPOSES.filter((purpose) => day[purpose] > 0);
    const bars = used.map((purpose) => bar(purpose, Math.max(2, (day[purpose] / peak) * (HEIGHT - 4))));
    const counts = used.map((purpose) => `${day[purpose]} ${purpose}`).join(", ") || "no calls";
    return svg("g", {}, svg("title", {}, `${date(day)}: ${counts}`), used.length ? bars : bar("quiet", 2));
  });
  const label = `${counted(days.reduce((sum, day) => sum + total(day), 0), "call")} in ${days.length} days`;
  const frame = { viewBox: `0 0 ${days.length * STEP} ${HEIGHT}`, preserveAspectRatio: "none" };
  return h(
    "figure.plot",
    svg("svg", { ...frame, role: "img", "aria-label": label }, columns),
    h("figcaption.row.spread", h("span", days[0] && date(days[0])), h("span", label), h("span", "Today")),
  );
}
