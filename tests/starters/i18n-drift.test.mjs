import assert from "node:assert/strict";
import { test } from "node:test";

import { starter, windows } from "./support.mjs";

const told = ({ findings }) => findings.map(({ locale, kind, key }) => `${locale} ${kind} ${key}`);

test("placeholders are compared by what they take, in each syntax", async (t) => {
  const messages = {
    spaced: ["{{a}} {{b, number}}", "{{ b }} {{a}}"],
    percent: ["100% done, 5%%", "100 % fertig"],
    numbered: ["%s has %d", "%2$d hat %1$s"],
    icu: ["{g, select, male {He} other {They}} left {n}", "{g, select, male {Er} other {Sie}} ging {n}"],
    unescaped: ["{{- url}}", "{{url}}"],
    sample: ['Like {"key": "value", ...}', 'Wie {"Name": "Wert", ...}'],
    date: ["%B %d, %Y", "%e. %B %Y"],
    turkish: ["{n}% done", "%{n} bitti"],
    badDate: ["%b %d by %{name}", "%e. %b"],
    badRails: ["Hi %{name}", "Hallo {name}"],
    badRuby: ["%<total>.2f", "%<summe>.2f"],
    badOrder: ["%s has %d", "%d hat %s"],
    badBraces: ["{{name}}", "{name}"],
    badIcu: ["{n, plural, other {# by {who}}}", "{n, plural, other {# von {wer}}}"],
    badLost: ["%(name)s", "Name"],
    badNew: ["Hello", "Hallo {name}"],
  };
  const locale = (side) => Object.fromEntries(Object.entries(messages).map(([key, both]) => [key, both[side]]));
  const result = await starter(t, "i18n-drift", { "locales/en.json": locale(0), "locales/de.json": locale(1) }).notOk();
  assert.deepEqual(
    result.findings.map(({ key }) => key),
    Object.keys(messages).filter((key) => key.startsWith("bad")),
  );
});

test("a missing namespace counts each key, and plural forms follow the language", async (t) => {
  const project = starter(t, "i18n-drift", {
    "text/en/shop.json": { n_one: "One", n_other: "{{count}}" },
    "text/en/help.json": { a: { b: "B", c: "C" } },
    "text/pl/shop.json": { n_one: "{{count}}", n_few: "{{count}}", n_other: "{{count}}" },
    "text/pt-BR/shop.json": { n_other: "{{count}}" },
    "text/pt-BR/help.json": { a: { b: "B", c: null } },
  });
  const result = await project.notOk({ path: "./text/" });
  assert.deepEqual(told(result), [
    "pl missing help.a.b",
    "pl missing help.a.c",
    "pl missing shop.n_many",
    "pt-BR missing shop.n_one",
    "pt-BR empty help.a.c",
  ]);
  assert.equal(result.keys, 4);
});

test("a translation with the very keys of its base may lack its own plural forms", async (t) => {
  const messages = { n_one: "1", n_other: "N", place_ordinal_one: "1st", place_ordinal_other: "Nth", phone: "P", other: "O" };
  const files = Object.fromEntries(["en", "de", "cs-CZ"].map((locale) => [`locales/${locale}.json`, messages]));
  assert.deepEqual(told(await starter(t, "i18n-drift", files).notOk()), ["cs-CZ missing n_few"]);
});

test("Rails files are read below their locale, and a damaged one is handed off", async (t) => {
  const project = starter(t, "i18n-drift", {
    "config/locales/en.yml": "en:\n  hi: Hi %{name}\n",
    "config/locales/no.yml": windows("no:\n  hi: Hei %{name}\n"),
  });
  assert.deepEqual((await project.ok()).locales, { no: {} });
  project.write("config/locales/fr.yml", "fr: [\n");
  assert.match((await project.handoff()).reason, /fr.yml/);
});

test("one message may stand for plural forms, and the other way round", async (t) => {
  const project = starter(t, "i18n-drift", {
    "locales/en.json": {
      long: "%{count} letters",
      errors: { one: "An error", other: "%{count} errors" },
      file: "{{count}} files",
      day_one: "A day",
      day_other: "{{count}} days",
      step: "Step",
      precision: 3,
    },
    "locales/ru.json": {
      long: { one: "буква", few: "%{число} буквы", other: "%{count} букв" },
      errors: "Ошибок: %{count}",
      file_one: "файл",
      file_other: "файлов",
      day: "Дней: {{count}}",
      step: "Шаг",
      step_two: "Шаг два",
      precision: 0,
    },
  });
  assert.deepEqual(told(await project.notOk()), [
    "ru placeholders long.few",
    "ru placeholders file_other",
    "ru missing long.many",
    "ru missing file_few",
    "ru missing file_many",
    "ru extra step_two",
  ]);
});

test("the base's files show whether a folder is a locale or a namespace", async (t) => {
  const project = starter(t, "i18n-drift", {
    "locales/en.json": { hi: "Hi" },
    "locales/de.json": { hi: "Hallo" },
    "locales/app/en.json": { a: "A", b: "B" },
    "locales/app/de.json": { a: "A" },
    "text/source/app.json": { a: "A" },
    "text/de/app.json": { a: "A" },
  });
  assert.deepEqual(told(await project.notOk()), ["de missing app.b"]);
  assert.deepEqual((await project.ok({ path: "text", base: "source" })).locales, { de: {} });
});

test("a file that holds a list does not pass for a table", async (t) => {
  const project = starter(t, "i18n-drift", { "locales/en.json": { hi: "Hi" }, "locales/de.json": ["Hallo"] });
  assert.deepEqual(told(await project.notOk()), ["de missing hi", "de extra 0"]);
});

test("Rails files are merged whatever their names", async (t) => {
  const project = starter(t, "i18n-drift", {
    "config/locales/en.yml": "en:\n  shop:\n    buy: Buy\n",
    "config/locales/cart.en.yml": "en:\n  shop:\n    pay: Pay\n    quit: Quit\n",
    "config/locales/de.yml": "de:\n  shop:\n    buy: Kaufen\n    pay: Zahlen\n",
    "config/locales/cart.de.yml": "de:\n",
  });
  assert.deepEqual(told(await project.notOk()), ["de missing shop.quit"]);
});

test("faults are found under any key, and beside a number too large for JSON text", async (t) => {
  const en = { "a/b": { "c~1": "Hi {x}" }, "Hello.": "Hello", 'say":': "Say", list: ["One"], same: "Fine {x}" };
  const de = { "a/b": { "c~1": "Hi {y}" }, "Hello.": "", 'say":': "Sag %s", list: { length: "L" }, same: "Gut {x}" };
  const fr = `${JSON.stringify(en).slice(0, -1)}, "big": 12345678901234567890}`;
  const files = { "locales/en.json": en, "locales/de.json": de, "locales/fr.json": fr };
  assert.deepEqual(told(await starter(t, "i18n-drift", files).notOk()), [
    "de placeholders a/b.c~1",
    'de placeholders say":',
    "de missing list.0",
    "de empty Hello.",
    "de extra list.length",
    "fr extra big",
  ]);
});
