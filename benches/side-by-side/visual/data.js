// Seeded pictures.

import { paint, png } from "../../../tests/support/png.mjs";
import { seeded } from "../measure.js";

/** @typedef {(width: number, height: number) => Uint8Array} Scene All its colours are light or middling. */

/** @type {Scene} Lines of words on a plain ground, which compress as a page's screenshot does. */
export function page(width, height) {
  const [random, rgb] = [seeded(1), Buffer.alloc(width * height * 3, 250)];
  const glyphs = Array.from({ length: 40 }, () => Array.from({ length: 8 * 12 }, () => (random() < 0.35 ? 90 + random() * 120 : 250)));
  for (let y = 40; y < height - 40; y += 24) {
    const end = (width - 40) * random();
    for (let x = 40; x < end; x += 8) {
      glyphs[Math.floor(random() * 48)]?.forEach((grey, at) => paint(rgb, width, [x + (at % 8), y + (at >> 3), 1, 1], grey));
    }
  }
  return rgb;
}

/** @type {Scene} Gradients with grain, which compress as badly as a photograph. */
export function photo(width, height) {
  const [random, rgb] = [seeded(2), Buffer.alloc(width * height * 3)];
  for (let at = 0; at < rgb.length; at++) {
    rgb[at] = 100 + ((at % (width * 3)) / width) * 10 * (1 + (at % 3)) + (at / rgb.length) * 50 + random() * 4;
  }
  return rgb;
}

/**
 * Two PNG files of a scene, the second with a black block.
 * @type {(scene: Scene, width: number, height: number) => Buffer[]}
 */
export function pictures(scene, width, height) {
  const rgb = scene(width, height);
  return [png(width, height, rgb), png(width, height, paint(rgb, width, [300, 200, 400, 120], 0))];
}
