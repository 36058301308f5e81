// The project's checks: an upgrade, another machine, a database's schema and two pictures.

import { form, labelled, textBox } from "../edit/controls.js";
import { post } from "../lib/api.js";
import { draft } from "../lib/drafts.js";
import { fill, h } from "../lib/dom.js";
import { card, copyButton, heading, note, problem, prose } from "../parts/basics.js";
import { block } from "../parts/code.js";
import { reportView } from "../parts/findings.js";

/** @typedef {{ label: string, kind: "json" | "sql" | "png", optional?: boolean }} Field */

/** @type {Record<string, { title: string, about: string, fields: Record<string, Field> }>} */
const CHECKS = {
  upgrade: {
    title: "Upgrade",
    about: "Do these routines use anything that a release removes or renames? Without a manifest, this release's own is used.",
    fields: { manifest: { label: "Manifest", kind: "json", optional: true } },
  },
  parity: {
    title: "Parity",
    about: "Will these routines work on another machine? Run `clearings check parity --capture FILE` there.",
    fields: { snapshot: { label: "Its snapshot", kind: "json" } },
  },
  schema: {
    title: "SQLite schema",
    about: "Labels each change, and plans the migration. `clearings check schema` also takes renames, and rehearses on a copy of your data.",
    fields: { before: { label: "Current SQL", kind: "sql" }, after: { label: "Target SQL", kind: "sql" } },
  },
  visual: {
    title: "Pictures",
    about: "Finds the regions in which two PNG files differ, for up to 3 MB in all. `clearings check visual` takes larger ones.",
    fields: { before: { label: "Baseline", kind: "png" }, after: { label: "Current", kind: "png" } },
  },
};

/** @type {(file: Blob) => Promise<string>} */
const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });

/** A field's control, and how to read it. @type {(field: Field) => [HTMLElement, () => Promise<string | undefined>]} */
function control({ label, kind, optional }) {
  if (kind === "sql") {
    const state = draft(`check:${label}`, () => ({ text: "" }));
    const box = textBox(label, state.text, (text) => (state.text = text), { class: "tall", placeholder: "CREATE TABLE …" });
    return [labelled(label, box), async () => state.text];
  }
  const input = h("input", { type: "file", accept: `.${kind}`, required: !optional });
  const read = async (file = input.files?.[0]) => file && (kind === "png" ? base64(file) : file.text());
  return [labelled(label, input), read];
}

/** Drawn on a canvas, since the page loads no image from a `data:` address. */
async function drawingView(/** @type {string} */ png) {
  const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
  const canvas = h("canvas", { width: picture.width, height: picture.height, role: "img", "aria-label": "The changes, in red" });
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  return canvas;
}

/** @type {(report: CheckReport & { migration?: string, drawing?: string }) => Promise<Child>} */
async function view({ migration, drawing, ...report }) {
  const plan = migration && [h("div.row.spread", h("h3", "Migration"), copyButton("migration", () => migration)), block(migration)];
  return [reportView(report), plan, drawing && (await drawingView(drawing))];
}

/** @type {(check: [string, (typeof CHECKS)[string]]) => HTMLElement} */
function checkCard([path, { title, about, fields }]) {
  const controls = Object.values(fields).map(control);
  const report = h("div.stack", { role: "status" });
  let turns = 0;

  async function ask() {
    const values = await Promise.all(controls.map(([, read]) => read()));
    return view(await post(`check/${path}`, Object.fromEntries(Object.keys(fields).map((name, index) => [name, values[index]]))));
  }

  async function check() {
    const turn = ++turns;
    fill(report, h("ol.progress", h("li", "Checking")));
    const shown = await ask().catch(problem);
    if (turn === turns) fill(report, shown);
  }

  const asking = form(check, h("div.pair", controls.map(([element]) => element)), h("div", h("button.primary", "Check")));
  return card(title, null, note(prose(about)), asking, report);
}

/** @type {() => Page} */
export function comparisonsPage() {
  const cards = Object.entries(CHECKS).map(checkCard);
  const lead = "Evidence before a change. Nothing here alters your project. Each routine's contract test is on its own page.";
  const columns = h("div.columns.even", h("div.stack", cards[0], cards[2]), h("div.stack", cards[1], cards[3]));
  return { title: "Project checks", element: h("div.stack", heading("Project checks", lead), columns) };
}
