// Holds each translation against the base language: its keys, and the placeholders of each message.
import { diff, file, glob, handoff } from "clearings";

type Input = { path?: string; base: string; top: number };
type Kind = "placeholders" | "missing" | "empty" | "extra";
type Finding = { locale: string; kind: Kind; key: string; expected?: string; found?: string };
type Messages = Record<string, any>;
/** The names in a table that need a closer look, with those below each. If there are none, all do. */
type Suspects = Map<string, Suspects>;

const USUAL_PLACES = [
  "locales",
  "i18n",
  "messages",
  "translations",
  "src/locales",
  "src/i18n",
  "public/locales",
  "config/locales",
];
const LOCALE = /^[a-z]{2,3}(?:[-_][A-Za-z\d]{2,4}){0,2}$/;
const PLURAL_FORM = /(?:^|_)(?:zero|one|two|few|many)$/;
const FORM_SUFFIX = /_(?:zero|one|two|few|many|other)$/;
const NO_SINGULAR = /^(?:ja|zh|ko|vi|th|id|ms|lo|my|km)(?:[-_]|$)/;
/** The forms beyond `one` and `other` that a language needs for whole numbers. */
const FURTHER_FORMS: [languages: string, forms: string[]][] = [
  ["ar cy", ["zero", "two", "few", "many"]],
  ["ga mt", ["two", "few", "many"]],
  ["be pl ru uk", ["few", "many"]],
  ["gd sl", ["two", "few"]],
  ["bs cs hr lt ro sk sr", ["few"]],
  ["he", ["two"]],
  ["lv", ["zero"]],
];
/** `{{name}}`, `{name}` and `%{name}`, then printf's `%s`, `%1$s`, `%(name)s` and `%<name>s`. JSON is none. */
const PLACEHOLDER = /\{\{[^{}]+\}\}|%?\{[^{}",]+(?:,[^{}]*)?\}|%%|%(?:\d+\$|\(\w+\)|<\w+>)?[\d.]*l{0,2}[sdif@]/g;
/** A directive that strftime has and printf lacks. Each language picks its own parts of a date. */
const DATE_FORMAT = /%-?[aAbBHIjmMpSyY](?![A-Za-z\d])/;
const ICU = /,\s*(?:plural|select|selectordinal)\s*,/;
/** In JSON text, the end of a key and the words with which its message opens. */
const OPENING_WORDS = /\b":"[^"\\{}%]+/g;

export default function ({ path = USUAL_PLACES.find((each) => file(each).exists()), base, top }: Input) {
  if (path === undefined) return handoff("No folder of translations was found: give `path`.", { tried: USUAL_PLACES });
  let catalogues: Map<string, Messages>;
  try {
    catalogues = read(path, base);
  } catch (error) {
    if (error instanceof SyntaxError) return handoff(error.message, { path });
    throw error;
  }
  const original = catalogues.get(base);
  const keys = original ? countLeaves(original) : 0;
  if (!original || keys === 0 || catalogues.size < 2) {
    return handoff(`There must be messages in \`${base}\`, and another locale.`, {
      path,
      locales: [...catalogues.keys()],
    });
  }

  const findings: Record<Kind, Finding[]> = { placeholders: [], missing: [], empty: [], extra: [] };
  const locales: Record<string, Partial<Record<Kind, number>>> = {};
  const model = outline(original);
  for (const [locale, messages] of catalogues) {
    if (locale === base) continue;
    const counts: Partial<Record<Kind, number>> = (locales[locale] = {});
    const suspects = suspectsAmong(model, outline(messages));
    const report = (finding: Finding) => {
      findings[finding.kind].push(finding);
      counts[finding.kind] = (counts[finding.kind] ?? 0) + 1;
    };
    if (suspects.size > 0) compare(original, messages, suspects, "", locale, report);
    const forms = FURTHER_FORMS.find(([languages]) => languages.split(" ").includes(locale.split(/[-_]/)[0]))?.[1];
    if (forms) for (const key of absentForms(messages, forms, "")) report({ locale, kind: "missing", key });
  }
  const all = Object.values(findings).flat();
  return { ok: all.length === 0, base, keys, locales, total: all.length, findings: all.slice(0, top) };
}

/**
 * Reads `de.json`, `de/NAMESPACE.json`, `NAMESPACE/de.json` and `NAMESPACE.de.yml`. A namespace becomes the first
 * part of a key.
 */
function read(folder: string, base: string): Map<string, Messages> {
  const paths = glob(`${folder}/**/*.{json,yaml,yml}`);
  // A namespace such as `app` looks like a locale, so the base's own files show which part of a name is which.
  const hasFolders = paths.some((path) => below(folder, path).startsWith(`${base}/`));
  const isLocale = (name: string) => name === base || LOCALE.test(name);
  const catalogues = new Map<string, Messages>();
  for (const path of paths) {
    const name = below(folder, path);
    const parts = name.split(/[/.]/).slice(0, -1);
    const locale = hasFolders && name.includes("/") && isLocale(parts[0]) ? parts.shift()! : parts.pop()!;
    if (!isLocale(locale)) throw new SyntaxError(`The name of ${path} does not say which locale it holds.`);

    let messages = (path.endsWith(".json") ? file(path).json() : file(path).yaml()) ?? {};
    if (!isTable(messages)) throw new SyntaxError(`${path} is not a table of messages.`);
    // Rails puts the locale at the top, and merges its files whatever their names.
    const isRails = locale in messages && Object.keys(messages).length === 1 && isTable(messages[locale] ?? {});
    if (isRails) messages = messages[locale] ?? {};
    else if (parts.length > 0) messages = { [parts.join("/")]: messages };
    catalogues.set(locale, merge(catalogues.get(locale), Array.isArray(messages) ? { ...messages } : messages));
  }
  return catalogues;
}

function merge(earlier: unknown, later: any): any {
  if (!isTable(earlier) || !isTable(later) || Array.isArray(later)) return later;
  const merged = { ...earlier, ...later };
  for (const name of Object.keys(later)) if (has(earlier, name)) merged[name] = merge(earlier[name], later[name]);
  return merged;
}

/** A catalogue without the words that open its messages. Most sound translations then equal their originals. */
function outline(messages: Messages): Messages {
  try {
    return JSON.parse(JSON.stringify(messages).replace(OPENING_WORDS, '":"-'));
  } catch {
    return messages; // It holds a number so large that it was read as a `bigint`.
  }
}

function suspectsAmong(original: Messages, translated: Messages): Suspects {
  const suspects: Suspects = new Map();
  for (const { path } of diff(original, translated)) {
    let level = suspects;
    for (const step of path.split("/").slice(1)) {
      const name = step.includes("~") ? step.replaceAll("~1", "/").replaceAll("~0", "~") : step;
      if (!level.has(name)) level.set(name, new Map());
      level = level.get(name)!;
    }
  }
  return suspects;
}

function compare(
  original: Messages,
  translated: Messages,
  suspects: Suspects | undefined,
  prefix: string,
  locale: string,
  report: (finding: Finding) => void,
) {
  const reportAll = (kind: Kind, table: Messages, name: string) => {
    for (const key of leaves(table[name], prefix + name)) report({ locale, kind, key });
  };
  // Languages differ in their plural forms, but all have `other`, and most have `one`.
  const isPlural = (name: string) => PLURAL_FORM.test(name) && has(original, otherForm(name));
  const isOptional = (name: string) => isPlural(name) && (!name.endsWith("one") || NO_SINGULAR.test(locale));
  // One language may count with a single message, `item`, where another has `item_one` and `item_other`.
  const isSplit = (name: string, single: Messages, split: Messages) =>
    isText(single[name]) && has(split, `${name}_other`) && !has(single, `${name}_other`);
  const isJoined = (name: string) => !has(original, stem(name)) && isSplit(stem(name), translated, original);

  const names = suspects?.size ? [...suspects.keys()] : [...new Set([original, translated].flatMap(Object.keys))];
  const shared: string[] = [];
  const extra: string[] = [];
  names.forEach((name) => {
    if (!has(original, name)) extra.push(name);
    else if (has(translated, name)) shared.push(name);
    else if (!isOptional(name) && !isSplit(name, original, translated) && !isJoined(name))
      reportAll("missing", original, name);
  });
  for (const name of shared) {
    const source = original[name];
    const message = translated[name];
    if (isTable(source) && isTable(message))
      compare(source, message, suspects?.get(name), `${prefix}${name}.`, locale, report);
    else if (isText(source) && isPluralTable(message))
      for (const form of Object.keys(message)) check(`${name}.${form}`, source, message[form], form !== "other");
    else if (isPluralTable(source) && isText(message)) check(name, source.other, message);
    else if (isTable(source) || isTable(message)) reportAll("missing", original, name);
    else check(name, source, message, isPlural(name));
  }
  for (const name of extra) {
    if (isPlural(name)) check(name, original[otherForm(name)], translated[name], true);
    else if (isSplit(stem(name), original, translated))
      check(name, original[stem(name)], translated[name], !name.endsWith("other"));
    else if (isSplit(name, translated, original)) check(name, original[`${name}_other`], translated[name]);
    else reportAll("extra", translated, name);
  }

  /** A form such as "One file" needs no number. */
  function check(name: string, source: unknown, message: unknown, mayOmitCount = false) {
    if (message === "" || message === null) {
      if (source) report({ locale, kind: "empty", key: prefix + name });
      return;
    }
    let [text, translation] = [String(source), String(message)];
    if (DATE_FORMAT.test(text)) [text, translation] = [text, translation].map((each) => each.replace(/%(?!\{)/g, ""));
    // Outside Rails, `%{n}` is how Turkish writes `{n}%`.
    if (text.includes("{") && !text.includes("%{")) translation = translation.replaceAll("%{", "{");
    const expected = placeholders(text);
    const found = placeholders(translation);
    if (expected === found) return;
    const uncounted = (names: string) => names.replace(/%?\{+count\}+/, "").replaceAll(" ", "");
    if (mayOmitCount && uncounted(expected) === uncounted(found)) return;
    report({ locale, kind: "placeholders", key: prefix + name, expected, found });
  }
}

/** The keys that are needed beside each `one` and `other`, and are not there. Ordinals have other forms. */
function absentForms(table: Messages, forms: string[], prefix: string): string[] {
  return Object.keys(table).flatMap((name) => {
    if (isTable(table[name])) return name.startsWith("ordinal") ? [] : absentForms(table[name], forms, `${prefix}${name}.`);
    if (!name.endsWith("one") || !PLURAL_FORM.test(name) || name.endsWith("ordinal_one")) return [];
    const needed = has(table, otherForm(name)) ? forms.map((form) => name.replace(/one$/, form)) : [];
    return needed.filter((key) => !has(table, key)).map((key) => prefix + key);
  });
}

function otherForm(name: string): string {
  return name.replace(/[a-z]+$/, "other");
}

function stem(name: string): string {
  return name.replace(FORM_SUFFIX, "");
}

/** Rails' `{one: .., other: ..}`. */
function isPluralTable(value: unknown): value is Messages {
  return isTable(value) && isText(value.other) && Object.keys(value).every((name) => FORM_SUFFIX.test(`_${name}`));
}

/** A message's placeholders, in a form that is equal if they can take the same arguments. */
function placeholders(message: string): string {
  const found = ICU.test(message) ? icuArguments(message) : message.match(PLACEHOLDER);
  if (!found) return "";
  let position = 0;
  const names = found
    .filter((each) => each !== "%%")
    .map((each) => {
      // Spaces, a format and i18next's `{{- unescaped}}` do not change the argument.
      if (each.endsWith("}")) return each.replace(/\s+|,[^}]*/g, "").replace("{{-", "{{");
      return /[$(<]/.test(each) ? each : `%${++position}$${each.slice(1)}`;
    });
  return [...new Set(names)].sort().join(" ");
}

/** In `{n, plural, one {item}}`, braces hold arguments and text by turns. */
function icuArguments(message: string): string[] {
  let depth = 0;
  return (
    message.match(/\{[^{},]*|\}/g)?.flatMap((brace) => {
      depth += brace === "}" ? -1 : 1;
      return brace !== "}" && depth % 2 === 1 ? `${brace}}` : [];
    }) ?? []
  );
}

/** The keys of the messages at and below `key`. */
function leaves(value: unknown, key: string): string[] {
  return isTable(value) ? Object.keys(value).flatMap((name) => leaves(value[name], `${key}.${name}`)) : [key];
}

function countLeaves(table: Messages): number {
  return Object.values(table).reduce((sum, value) => sum + (isTable(value) ? countLeaves(value) : 1), 0);
}

/** Unlike `Object.hasOwn`, this does not count the `length` of a list. */
function has(table: Messages, name: string): boolean {
  return Object.prototype.propertyIsEnumerable.call(table, name);
}

function isText(value: unknown): value is string {
  return typeof value === "string";
}

function isTable(value: unknown): value is Messages {
  return typeof value === "object" && value !== null;
}

/** The part of a path from `glob` that lies below `root`, however `root` is spelt. */
function below(root: string, path: string): string {
  const folder = `${root}/`.replace(/\/(?:\.?\/)+/g, "/");
  let end = path.lastIndexOf("/");
  while (end > 0 && !folder.endsWith(path.slice(0, end + 1))) end = path.lastIndexOf("/", end - 1);
  return path.slice(end + 1);
}
