// `check schema`, on two texts.

import { h } from "../lib/dom.js";
import { copyButton } from "../parts/basics.js";
import { block } from "../parts/code.js";
import { flagField, listField, textField } from "./fields.js";

const side = { required: true, placeholder: "CREATE TABLE …" };

/** @type {Check<{ migration?: string }>} */
export const schema = {
  title: "Schema",
  about: "Labels the changes between two SQLite schemas (SQL or snapshots) or contracts. `clearings check schema` also rehearses on a database's rows.",
  fields: [
    textField("current", "Current", side),
    textField("target", "Target", side),
    listField("renames", "Renames (--rename)", "OLD=NEW or TABLE.OLD=NEW"),
    flagField("allow_destructive", "Pass although data is dropped (--allow-destructive)"),
  ],
  view: ({ migration }) => migration && [h("div.row.spread", h("h3", "Migration"), copyButton("migration", () => migration)), block(migration)],
};
