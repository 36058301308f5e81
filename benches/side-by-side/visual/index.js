// `check visual` beside odiff's own executable, which must count the same changed pixels.

import { paint, png } from "../../../tests/support/png.mjs";
import { Bench, againstFirst, binary, peer, printTable, seeded } from "../measure.js";

const odiff = peer(`@odiff/${process.platform}-${process.arch}/odiff`);

/** @typedef {(width: number, height: number) => Uint8Array} Scene All its colours are light or middling. */

/** @type {Scene} Lines of words on a plain ground, which compress as a page's screenshot does. */
function page(width, height) {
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
function photo(width, height) {
  const [random, rgb] = [seeded(2), Buffer.alloc(width * height * 3)];
  for (let at = 0; at < rgb.length; at++) {
    rgb[at] = 100 + ((at % (width * 3)) / width) * 10 * (1 + (at % 3)) + (at / rgb.length) * 50 + random() * 4;
  }
  return rgb;
}

const bench = new Bench();
const rows = [];
for (const [size, width, height] of /** @type {const} */ ([["1080p", 1920, 1080], ["4K", 3840, 2160]])) {
  for (const scene of [page, photo]) {
    const rgb = scene(width, height);
    const baseline = bench.write("baseline.png", png(width, height, rgb));
    const current = bench.write("current.png", png(width, height, paint(rgb, width, [300, 200, 400, 120], 0)));
    for (const draws of [false, true]) {
      const ms = bench.race({
        Clearings: {
          argv: [binary, "check", "visual", baseline, current, "--json", ...(draws ? ["--diff", "ours.png"] : [])],
          answer: (stdout) => JSON.parse(stdout).changed_pixels,
        },
        odiff: {
          argv: [odiff, baseline, current, ...(draws ? ["theirs.png"] : []), "--parsable-stdout"],
          negative: 22,
          answer: (stdout) => parseInt(stdout),
        },
      });
      rows.push([`${size} ${scene.name}${draws ? ", with a diff image" : ""}`, ...againstFirst(ms)]);
    }
  }
}
printTable(["Two pictures that differ", "Clearings", "odiff"], rows);
