// Choosing a theme. It is the same choice as `clearings theme set` makes.

import { get, post } from "../lib/api.js";
import { byId, fill, h } from "../lib/dom.js";
import { button, dialog, note, prose } from "../parts/basics.js";

export async function chooseTheme() {
  const element = h("div.stack");

  async function choose(/** @type {string[]} */ presets) {
    draw(await post("themes", { presets }));
    // The old tokens stay until the new ones have loaded, so nothing flashes.
    const old = byId("theme");
    old.id = "";
    old.after(h("link", { id: "theme", rel: "stylesheet", href: `theme.css?${Date.now()}`, onload: () => old.remove() }));
  }

  /** @param {Themes} themes */
  function draw({ presets, chosen }) {
    const swatch = (/** @type {Theme} */ { name, description, colors, radius_px }) => {
      const pressed = chosen.length === 1 && chosen[0]?.name === name;
      const sample = button(name, () => choose([name]), { class: "swatch", "aria-pressed": String(pressed) });
      sample.append(h("span.note", description));
      for (const [token, color] of Object.entries(colors)) sample.style.setProperty(`--clearings-${token}`, color);
      sample.style.setProperty("--clearings-radius", `${radius_px}px`);
      return sample;
    };
    const system = button("Follow the system", () => choose([]), { icon: "theme", "aria-pressed": String(chosen.length > 1) });
    fill(element, system, h("div.swatches", presets.map(swatch)), note(prose("`clearings theme` also takes a theme of your own.")));
  }

  draw(await get("themes"));
  dialog("Theme", element);
}
