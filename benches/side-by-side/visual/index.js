// `check visual` beside odiff's own executable, which must count the same changed pixels.

import { Bench, againstFirst, binary, peer, printTable } from "../measure.js";
import { page, photo, pictures } from "./data.js";

const odiff = peer(`@odiff/${process.platform}-${process.arch}/odiff`);

const bench = new Bench();
const rows = [];
for (const [size, width, height] of /** @type {const} */ ([["1080p", 1920, 1080], ["4K", 3840, 2160]])) {
  for (const scene of [page, photo]) {
    const [baseline, current] = pictures(scene, width, height).map((file, n) => bench.write(`picture${n}.png`, file));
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
