// Prints patterns.tsv: how Node 26 writes dates and numbers in each supported locale.
//
//     node patterns.mjs > patterns.tsv
//
// `table.rs` describes the keys and the placeholders. The script fails unless joining any date's
// pattern to any time's gives what Node writes for both.

/** @typedef {Record<string, string | boolean | undefined>} Options */
/** @typedef {[key: string, options: Options]} Choice */

const LOCALES = ["en-US", "en-GB", "en-CA", "de-DE", "fr-FR", "sv-SE"];
const CURRENCIES = "AUD BRL CAD CHF CNY DKK EUR GBP HKD INR JPY KRW MXN NOK NZD PLN SEK SGD USD ZAR";
const DIGITS = ["numeric", "2-digit"];
const NAMES = ["short", "long"];
const STYLES = ["full", "long", "medium", "short"];

/** @type {Record<string, [option: string, values: string[]]>} */
const FIELDS = {
  E: ["weekday", NAMES],
  y: ["year", DIGITS],
  M: ["month", [...DIGITS, ...NAMES]],
  d: ["day", DIGITS],
  h: ["hour", DIGITS],
  m: ["minute", DIGITS],
  s: ["second", DIGITS],
  z: ["timeZoneName", ["short"]],
  D: ["dateStyle", STYLES],
  T: ["timeStyle", STYLES],
};

/** @type {Choice[]} */
const CLOCKS = [
  ["", {}],
  ["/h12", { hourCycle: "h12" }],
  ["/h23", { hourCycle: "h23" }],
];

/** Between them, these show each field's width, its list of names and the kind of clock. */
const PROBES = ["2009-03-05T04:07:08Z", "2009-09-08T00:07:08Z", "2009-02-01T16:07:08Z"].map(Date.parse);

/** @type {Record<string, number[]>} */
const NAMED = {
  M: Array.from({ length: 12 }, (_, month) => Date.UTC(2009, month, 1)),
  E: Array.from({ length: 7 }, (_, day) => Date.UTC(2009, 1, 1 + day)),
  p: [PROBES[0], PROBES[2]],
  z: [0],
};

/** @type {Map<string, string[]>} */
const rows = new Map();

/**
 * @param {string} key
 * @param {string} locale
 * @param {string} value
 */
function put(key, locale, value) {
  const row = rows.get(key) ?? LOCALES.map(() => "");
  row[LOCALES.indexOf(locale)] = value;
  rows.set(key, row);
}

/**
 * Every way to ask for each set of fields.
 * @param {string} sets
 * @returns {Choice[]}
 */
function choices(sets) {
  return sets.split(" ").flatMap((set) => {
    /** @type {Choice[]} */
    let all = [["", {}]];
    for (const letter of set) {
      const [option, values] = FIELDS[letter];
      all = all.flatMap(([key, options]) =>
        values.map((value) => /** @type {Choice} */ ([key + letter + value[0], { ...options, [option]: value }])),
      );
    }
    return all;
  });
}

/**
 * @param {string} sets
 * @returns {Choice[]}
 */
function onEachClock(sets) {
  return choices(sets).flatMap(([key, options]) =>
    CLOCKS.map(([suffix, clock]) => /** @type {Choice} */ ([key + suffix, { ...options, ...clock }])),
  );
}

/**
 * @param {string} locale
 * @param {Options} options
 * @param {Map<string, string>} lists The placeholder of each list of names seen in this locale.
 * @returns {string}
 */
function datePattern(locale, options, lists) {
  const format = new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC" });
  const probes = PROBES.map((time) => format.formatToParts(time));
  const placeholders = probes[0].map(({ type, value }, at) => {
    if (type === "literal") return value;
    const letter = Object.keys(FIELDS).find((field) => FIELDS[field][0] === type) ?? "p";
    if (letter === "h") return `{${probes[2][at].value === "16" ? "H" : "h"}${value.length}}`;
    if (/^\d+$/.test(value)) return `{${letter}${value.length === 2 ? 2 : 1}}`;
    const seen = letter + probes.map((parts) => parts[at].value).join();
    if (!lists.has(seen)) {
      const name = letter + "abcdef"[[...lists.values()].filter((other) => other[0] === letter).length];
      lists.set(seen, name);
      put(name, locale, NAMED[letter].map((time) => format.formatToParts(time)[at].value).join("|"));
    }
    return `{${lists.get(seen)}}`;
  });
  return placeholders.join("");
}

/** @param {string} locale */
function addDates(locale) {
  /** @type {Map<string, string>} */
  const lists = new Map();
  const pattern = (/** @type {Options} */ options) => datePattern(locale, options, lists);
  for (const [key, options] of choices("y M d E yM Md yMd Ed EMd EyMd D")) put(key, locale, pattern(options));
  for (const [dates, times] of [
    [choices("Md yMd EMd EyMd"), onEachClock("hms hm h hmsz hmz")],
    [choices("D"), onEachClock("T")],
  ]) {
    const clocks = times.map(([, options]) => pattern(options));
    times.forEach(([key], at) => put(key, locale, clocks[at]));
    for (const [dateKey, date] of dates) {
      const joined = pattern({ ...date, ...times[0][1] }).replace(clocks[0], "{t0}");
      put(`${dateKey}+`, locale, joined);
      times.forEach(([timeKey, time], at) => {
        const actual = pattern({ ...date, ...time });
        if (actual !== joined.replace("{t0}", clocks[at])) throw new Error(`${locale}: ${dateKey}+${timeKey}`);
      });
    }
  }
}

/** @param {string} locale */
function addNumbers(locale) {
  const parts = (/** @type {Options} */ options) => new Intl.NumberFormat(locale, options).formatToParts(-12345.5);
  const pattern = (/** @type {Options} */ options) =>
    parts(options)
      .map(({ type, value }) => (type === "minusSign" ? "{-}" : /integer|group|decimal|fraction/.test(type) ? "{n}" : value))
      .join("")
      .replace(/(\{n\})+/, "{n}");
  for (const { type, value } of parts({})) if (/minusSign|group|decimal/.test(type)) put(type, locale, value);
  put("percent", locale, pattern({ style: "percent" }));
  for (const currency of CURRENCIES.split(" ")) {
    const options = { style: "currency", currency };
    put(`${currency} digits`, locale, String(new Intl.NumberFormat(locale, options).resolvedOptions().maximumFractionDigits));
    for (const currencyDisplay of ["symbol", "narrowSymbol", "code"]) {
      put(`${currency} ${currencyDisplay}`, locale, pattern({ ...options, currencyDisplay }));
    }
  }
}

for (const locale of LOCALES) {
  put("locale", locale, locale);
  addDates(locale);
  addNumbers(locale);
}
console.log([...rows].map(([key, row]) => [key, ...row].join("\t")).join("\n"));
