// The checks of what this machine has: `check upgrade`, `check parity` and `check provider`.

import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { pretty } from "../lib/json.js";
import { button, download } from "../parts/basics.js";
import { flagField, lineField, listField, textField } from "./fields.js";

/** @type {Check} */
export const upgrade = {
  title: "Upgrade",
  about: "Do these routines use anything that a release removes or renames?",
  fields: [
    textField("manifest", "Manifest", { placeholder: "This release's own" }),
    listField("exports", "Exports that other code uses", "None"),
    lineField("node", "Node's major version (--node)", { type: "number", placeholder: "Only if the manifest needs one", min: 1, max: 999 }),
    flagField("apply", "Stage each routine's renames as a proposal"),
  ],
  offer: ({ kind, id }) => kind === "proposal" && h("a.button", { href: `#/proposals/${id}` }, "Review it"),
};

const region = lineField("region", "This machine's region", { placeholder: "None" });
const capture = async () => download(new File([`${pretty(await post("snapshot", await region.read()))}\n`], "machine.json"));

/** @type {Check} */
export const parity = {
  title: "Parity",
  about: "Will these routines work on another machine? Run `clearings check parity --capture FILE` there.",
  fields: [
    textField("snapshot", "Its snapshot", { required: true }),
    textField("reference", "Compared with", { placeholder: "This machine" }),
    { ...region, element: h("div.stack.tight", region.element, h("div", button("Download this machine's snapshot", capture, { class: "quiet" }))) },
  ],
};

/** @type {Check} */
export const provider = {
  title: "Connection",
  about: "Does the authoring connection behave? Its requests count against the allowance.",
  fields: [flagField("spend", "Also make the few requests that may cost money (--spend)")],
  long: true,
};
