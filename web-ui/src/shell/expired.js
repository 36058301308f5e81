// The banner of a link that no longer works. The page under it stays as it is.

import { form, lineBox } from "../edit/controls.js";
import { link } from "../lib/api.js";
import { byId, fill, h } from "../lib/dom.js";
import { command, note, notice } from "../parts/basics.js";

export function watchLink() {
  const element = byId("expired");
  link.addEventListener("expired", () => element.hasChildNodes() || fill(element, banner()));
  link.addEventListener("alive", () => fill(element));
}

function banner() {
  const pattern = String.raw`\s*http://127\.0\.0\.1:\d+/#token=\w+\s*`;
  const box = lineBox("New link", "", () => {}, { placeholder: "Paste the new link", required: true, pattern });
  const resume = () => {
    const url = new URL(box.value.trim());
    if (url.origin === location.origin) location.hash = url.hash;
    else open(url, "_blank", "noopener");
  };
  return notice(
    "warn",
    h("strong", sessionStorage.getItem("token") ? "This link has expired" : "This page needs its private link"),
    note("A link ends after 30 minutes without use, after 12 hours, or when grants or the connection change. What you typed is still here. For a new link, ask your agent or run:"),
    form(resume, h("div.pair", command("clearings workbench"), h("div.line", box, h("button", "Continue")))),
  );
}
