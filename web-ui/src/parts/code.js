// Source, JSON and diffs, coloured.

import { h } from "../lib/dom.js";
import { pretty } from "../lib/json.js";
import { note } from "./basics.js";

const MAX_COLOURED = 60_000;
const MAX_SHOWN = 400_000;
const KEYWORDS =
  "import|from|export|default|function|return|const|let|if|else|for|of|in|while|new|throw|try|catch|async|await|type|interface|continue|break";
const TOKEN = new RegExp(
  [
    /(?<comment>\/\/.*|\/\*[^]*?(?:\*\/|$))/.source,
    /(?<key>"(?:\\.|[^"\\\n])*"(?=:))/.source,
    /(?<string>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`|(?<=[(=,:] ?)\/(?:\\.|[^/\\\n])+\/[a-z]*)/.source,
    /(?<literal>\b(?:\d[\w.]*|true|false|null)\b)/.source,
    `(?<keyword>(?<!\\.)\\b(?:${KEYWORDS})\\b(?!:))`,
  ].join("|"),
  "g",
);

/** @type {(text: string) => Child[]} */
function coloured(text) {
  if (text.length > MAX_COLOURED) return [text];
  let end = 0;
  const pieces = [...text.matchAll(TOKEN)].map((match) => {
    const kind = Object.entries(match.groups ?? {}).find(([, found]) => found)?.[0];
    const before = text.slice(end, match.index);
    end = match.index + match[0].length;
    return [before, h(`span.${kind}`, match[0])];
  });
  return [pieces, text.slice(end)];
}

/** @type {(text: string, paint?: (text: string) => Child) => Child} */
export const block = (text, paint = (plain) => plain) => [
  h("pre", { tabindex: 0 }, paint(text.slice(0, MAX_SHOWN))),
  text.length > MAX_SHOWN && note("Only the start is shown."),
];

export function jsonBlock(/** @type {unknown} */ value) {
  const line = JSON.stringify(value);
  return block(line.length < 48 ? line : pretty(value), coloured);
}

export function sourceBlock(/** @type {string} */ source) {
  const numbers = source.trimEnd().split("\n").map((_, index) => index + 1);
  const gutter = h("span.gutter", { "aria-hidden": true }, numbers.join("\n"));
  return h("pre.source", { tabindex: 0 }, gutter, h("span", coloured(source.trimEnd())));
}

/** A unified diff. A file's header is a `---` line that a `+++` line follows. */
export function diffBlock(/** @type {string} */ diff) {
  const lines = diff.replace(/^--- a\/(.*)\n\+\+\+ b\/\1$/gm, "=$1");
  const line = (/** @type {string} */ text) => {
    if (text[0] === "=") return h("span.file", text.slice(1));
    return h({ "+": "ins", "-": "del", "@": "span.comment" }[text[0] ?? ""] ?? "span", text);
  };
  return h("pre.diff", { tabindex: 0 }, h("span", lines.trimEnd().split("\n").map(line)));
}
