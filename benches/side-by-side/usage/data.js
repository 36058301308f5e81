// A seeded history of one project, with the mix of records that the real clients write.

import { readFileSync } from "node:fs";

import { Claude, Codex } from "../../../tests/usage/transcripts.mjs";
import { below, seeded } from "../measure.js";

/** Tool results are cut from real source code, for its share of quotes and line ends. */
const TEXT = readFileSync(new URL("../../../tests/usage/transcripts.mjs", import.meta.url), "utf8").repeat(8);

/**
 * Writes about `bytes` of transcripts under `home`, two thirds of them Claude Code's.
 * @param {string} home @param {string} project @param {number} bytes
 */
export function writeHistory(home, project, bytes) {
  const random = seeded(9);
  /** @param {number} least @param {number} most */
  const between = (least, most) => Math.round(least * (most / least) ** random());
  /** @param {number} length */
  const text = (length) => TEXT.slice(below(random, 9000)).slice(0, length);

  /** @type {(Claude | Codex)[]} */
  const conversations = [];
  for (let written = 0; written < bytes; ) {
    const conversation = conversations.length % 3 === 2 ? new Codex(project) : new Claude(project);
    conversation.context(text(60_000));
    for (let turns = between(2, 40); turns > 0; turns--) {
      conversation.prompt(text(between(40, 600)));
      for (let trips = between(1, 20); trips >= 0; trips--) {
        const calls = Array.from({ length: trips > 0 ? between(1, 2) : 0 }, () => ({
          command: `grep -rn name${between(1, 9999)} src/part${between(1, 99)}`,
          output: text(between(80, 20_000)),
        }));
        const [cache_read, output] = [between(9000, 150_000), between(60, 2000)];
        const input = between(3, 3000) + (conversation instanceof Codex ? cache_read : 0);
        const cache_write = conversation instanceof Codex ? 0 : between(100, 5000);
        const tokens = { input, cache_read, cache_write, output, reasoning: output >> 2 };
        conversation.respond(calls, tokens, text(between(40, 900)));
      }
    }
    conversation.write(home);
    written += conversation.lines.reduce((sum, line) => sum + line.length + 1, 0);
    conversation.lines = [];
    conversations.push(conversation);
  }
  return conversations;
}
