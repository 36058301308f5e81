// `check visual`, on two files or on a journey's screenshots.

import { labelled } from "../edit/controls.js";
import { Refusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { button, download } from "../parts/basics.js";
import { contents, lineField, listField } from "./fields.js";

/** @type {(name: string, base64: string) => File} */
export const pngFile = (name, base64) => new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], `${name}.png`);

/**
 * Drawn on a canvas, since the page loads no image from a `data:` address.
 * @type {(title: string, png: File, ...tools: Child[]) => Promise<HTMLElement>}
 */
export async function pictureView(title, png, ...tools) {
  const picture = await createImageBitmap(png);
  const canvas = h("canvas", { width: picture.width, height: picture.height, role: "img", "aria-label": title });
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  const bar = h("div.row.spread", h("h3", title), h("div.row", tools, button("Download", () => download(png), { class: "quiet" })));
  return h("div.stack.tight", { role: "group", "aria-label": title }, bar, canvas);
}

/** @type {(key: string, label: string) => CheckField & { label: string, choose: (png: File) => void }} */
function pictureField(key, label) {
  const input = h("input", { type: "file", accept: ".png", required: true });

  async function read([file] = input.files ?? []) {
    if (file && file.size > 16 << 20) throw new Refusal({ message: `${file.name} is over 16 MiB.` });
    return { [key]: file && (await contents(file, "readAsDataURL")).replace(/^[^,]*,?/, "") };
  }

  function choose(/** @type {File} */ png) {
    const chosen = new DataTransfer();
    chosen.items.add(png);
    input.files = chosen.files;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
  return { element: labelled(label, input), read, label, choose };
}

export const sides = [pictureField("baseline", "Baseline"), pictureField("current", "Current")];

/** @type {Check<{ drawing?: string }>} */
export const visual = {
  title: "Pictures",
  about: "Finds the regions in which two PNG files differ.",
  fields: [
    ...sides,
    lineField("tolerance", "Tolerance for each channel", { type: "number", placeholder: "8", min: 0, max: 255 }),
    lineField("ratio", "Share of pixels that may change", { type: "number", placeholder: "0.001, and no solid block of 16x16", min: 0, max: 1, step: "any" }),
    listField("ignore", "Areas to ignore", "X,Y,WIDTH,HEIGHT"),
  ],
  view: ({ drawing }) => drawing && pictureView("The changes, in red", pngFile("diff", drawing)),
};
