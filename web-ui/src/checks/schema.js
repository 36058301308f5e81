// `check schema`, on two texts.

import { h } from "../lib/dom.js";
import { copyButton } from "../parts/basics.js";
import { block } from "../parts/code.js";
import { flagField, listField, textField } from "./fields.js";

const side = { required: true, placeholder: "CREATE TABLE …" };

/** @type {Check<{ migration?: string }>} */
export const schema = {
  title: "Schema",
  about: "Labels each change between two SQLite schemas, as SQL or JSON snapshots, or between two contracts. To rehearse on a database's rows, give its file to `clearings check schema`.",
  fields: [
    textField("current", "Current", side),
    textField("target", "Target", side),
    listField("renames", "Renames", "OLD=NEW or TABLE.OLD=NEW", "--rename"),
    flagField("allow_destructive", "Pass although data is dropped (--allow-destructive)"),
  ],
  view: ({ migration }) => migration && [h("div.row.spread", h("h3", "Migration"), copyButton("migration", () => migration)), block(migration)],
};
