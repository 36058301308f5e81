// Prints seeded expressions of one kind with Node's answers: node cases.mjs KIND COUNT SEED

import process from "node:process";
import { runInThisContext } from "node:vm";

const [kind, count, seed] = process.argv.slice(2);
let state = Number(seed);

function random() {
  state = (state + 0x9e3779b9) | 0;
  let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
}

const int = (least, most) => least + Math.floor(random() * (most - least + 1));
const pick = (...items) => items[int(0, items.length - 1)];
const word = (words) => pick(...words.split(" "));
const maybe = (chance, value, otherwise = undefined) => (random() < chance ? value : otherwise);
const list = (least, most, make) => Array.from({ length: int(least, most) }, make);
const text = (least, most, make) => list(least, most, make).join("");
const digits = (least, most) => text(least, most, () => int(0, 9));
const two = (least, most) => String(int(least, most)).padStart(2, "0");
const json = (value) => JSON.stringify(value) ?? "undefined";
const fraction = () => random() + random() / 2 ** 32;

/** Runs on both sides. It tells apart all that JSON would blur, shared parts and classes too. */
function show(compute) {
  const seen = [];
  const describe = (value) => {
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : typeof value + String(value);
    if (seen.includes(value)) return `#${seen.indexOf(value)}`;
    seen.push(value);
    let inner = [];
    if (value instanceof Map || value instanceof Set) inner = [...value];
    else if (value instanceof ArrayBuffer) inner = [...new Uint8Array(value)];
    else if (ArrayBuffer.isView(value)) inner = [value.buffer, value.byteOffset, value.byteLength];
    else if (value instanceof Error) inner = [value.name, value.message, value.cause];
    else if (Array.isArray(value)) inner = [value.length];
    else if (value.constructor !== Object) inner = [String(value)];
    const fields = Object.keys(value).map((key) => `${key}:${describe(value[key])}`);
    return `${value.constructor?.name}(${inner.map(describe)}){${fields}}`;
  };
  try {
    return describe(compute());
  } catch (error) {
    return error.message.includes(" is not supported. ") ? "refused" : `throws ${error.name}`;
  }
}

function number() {
  const size = pick(
    () => int(0, 1000),
    () => int(0, 100000) / 2 ** int(0, 12),
    () => Number(`${digits(1, 6)}.${digits(0, 3)}5`),
    () => Number(`${"9".repeat(int(1, 15))}${int(0, 9)}e${int(-8, 0)}`),
    () => fraction() * 10 ** int(-8, 16),
    () => fraction() * 2 ** int(-3, 3),
    () => fraction() * 2 ** int(-1074, 1023),
    () => pick(0, 1, 0.5, 2, NaN, Infinity, 1e21, Number(`1e${int(-25, 25)}`), 1 + (fraction() - 0.5) * 2 ** int(-52, -10)),
  )();
  return `(${maybe(0.25, "-", "")}${size})`;
}

const instant = () => pick(int(0, 1.76e12), int(0, 20000) * 864e5 + pick(0, 432e5), int(-6e13, 2e14));
const month = () => word("Jan feb MAR April May June Jul August Sept Oct November Dec. Mai");
const weekday = () => maybe(0.4, word("Tue Tue, Monday, sat") + " ", "");
const year = () => pick(int(1900, 2100), int(1900, 2100), two(0, 99), digits(4, 4));
const zone = () => pick("", "", word("Z z UTC GMT EST PDT cst CET UT"), word("GMT UTC  ") + word("+ -") + pick(int(0, 14), two(0, 25) + pick("", ":") + two(0, 61)));
const clock = () => `${pick(two(0, 25), int(0, 12))}:${two(0, 60)}${maybe(0.7, `:${two(0, 60)}${maybe(0.5, word(". . . , :") + digits(1, 12), "")}`, "")}`;

function dateText() {
  const [m, d, mark] = [pick(two(0, 13), int(1, 12)), pick(two(0, 32), int(1, 31)), word("- / .")];
  const day = pick(
    `${pick(year(), word("+ -") + digits(6, 6))}-${two(1, 12)}-${two(1, 31)}`,
    `${int(1900, 2100)}${maybe(0.8, `-${two(1, 12)}-${two(1, 31)}`, maybe(0.5, `-${m}`, ""))}`,
    [year(), m, d].join(pick(mark, mark, "")),
    [m, d, year()].join(mark),
    `${weekday()}${month()} ${d}${pick("", ",", ",", "th,")} ${maybe(0.9, year(), "")}`,
    weekday() + [d, month(), year()].join(pick(" ", mark)),
    `${month()} ${year()}`,
  );
  const time = pick("T", "T", " ", " ", ", ", "t", ":", " at ") + clock() + maybe(0.2, pick(" AM", " pm", "PM", "\u202fPM"), "");
  const whole = day + maybe(0.8, time + pick("", " ") + zone(), "") + maybe(0.1, " (Some Time)", "");
  return pick(whole, whole, whole, ` ${whole}\n`, `${weekday()}${month()}  ${d} ${clock()} ${zone()} ${year()} ${zone()}`);
}

const dateScrap = () =>
  pick(digits(1, 2), two(0, 24), digits(1, 11), year(), month(), word("- - + : : . , / ( ) T Z am pm GMT EST x [ _ é"), " ", pick(" ", "\u00a0", "\u2028", "\ufeff", "\0", "\n", "\x85"));

const numberText = () =>
  text(0, 1, () => pick(" ", "\n", "\u00a0", "\ufeff", "\x85", "\u2003")) +
  text(0, 4, () => pick(digits(1, 3), digits(1, 30), text(1, 40, () => word("0 1")), text(1, 40, () => int(0, 35).toString(pick(16, 36))), word("- + . . e E e- e+ 0x 0X 0b 0o 0 _ , n inf INF Infinity infinity nan NaN px ✓"))) +
  maybe(0.1, pick(" ", "\r\n", " 1"), "");

const letters = (most) =>
  text(0, most, () =>
    pick(
      word("a A b B c z Z e E i I o s 1 2 9 10 007 - _ . / ,"),
      pick(" ", "e\u0301", "\u0323", "\t", "\u00ad", "\0", "\ud83d"),
      word("é É è ä Ä å ö ø ñ ß ss æ œ ç č ch ll aa ı İ ł ő ð þ ﬁ ² ½ ǆ"),
      word("а Я ё й ї α Ά ς Σ あ ア ｱ ー 日 本 中 文 한 글 ع א क ก เ 😀 ❤ € $ ① ａ"),
      String.fromCharCode(int(32, pick(126, 0x24f))),
    ),
  );

const LANGUAGES = "ar bg ca cs da de el en es et fa fi fr he hi hr hu id is it ja ko lt lv ms nb nl nn no pl pt ro ru sk sl sr sv tr uk vi zh";
const formatLocale = () => json(pick(undefined, "en-US", "en-US", [], ["en-GB", "fr"], word("default en en-us en-GB en-CA de de-DE fr fr-FR sv sv-SE en_US")));

function numberOptions() {
  const style = pick(undefined, undefined, "decimal", "percent", "currency", "currency");
  return json({
    style,
    currency: maybe(style === "currency" ? 0.98 : 0, word("USD USD usd EUR GBP JPY CAD CHF INR SEK KRW ZAR BRL PLN")),
    currencyDisplay: maybe(0.2, word("symbol code narrowSymbol")),
    minimumIntegerDigits: maybe(0.1, int(0, 7)),
    minimumFractionDigits: maybe(0.3, int(0, 4)),
    maximumFractionDigits: maybe(0.4, pick(int(0, 5), int(0, 21), int(0, 101))),
    minimumSignificantDigits: maybe(0.08, int(1, 5)),
    maximumSignificantDigits: maybe(0.12, int(1, 22)),
    useGrouping: maybe(0.2, pick(true, false, "always", "auto", "min2")),
    notation: maybe(0.2, "compact"),
    compactDisplay: maybe(0.3, word("short long")),
    signDisplay: maybe(0.2, word("auto always exceptZero negative never")),
    roundingMode: maybe(0.2, word("ceil floor expand trunc halfExpand halfTrunc halfEven")),
    trailingZeroDisplay: maybe(0.1, "stripIfInteger"),
  });
}

function dateOptions() {
  const values = { weekday: "short long", month: "numeric 2-digit short long", dateStyle: "full long medium short", timeStyle: "full long medium short" };
  const date = word("  year month day weekday year,month month,day year,month,day year,month,day weekday,month,day weekday,year,month,day");
  const time = word("   hour hour,minute hour,minute hour,minute,second");
  const fields = maybe(0.2, word("dateStyle timeStyle dateStyle,timeStyle dateStyle,hour"), `${date},${time}`).split(",");
  return json({
    ...Object.fromEntries(fields.filter(Boolean).map((field) => [field, word(values[field] ?? "numeric 2-digit")])),
    hour12: maybe(0.3, pick(true, false)),
    hourCycle: maybe(0.15, word("h12 h23")),
    fractionalSecondDigits: maybe(time.endsWith("second") ? 0.2 : 0.01, int(1, 3)),
    timeZoneName: maybe(0.1, "short"),
    timeZone: maybe(0.5, word("UTC UTC utc America/New_York America/Los_Angeles Europe/London europe/berlin Asia/Kolkata Asia/Tokyo Australia/Sydney")),
  });
}

// These leave out the differences that docs/javascript.md lists.
const queryText = () => text(0, 8, () => word("a b c = = & & + %20 %C3%A9 %26 é 😀 ? / ~ * ' ; , : @ [] |"));
const pathText = () => text(0, 6, () => pick(" ", word("/ / / a b.txt .. . %2e %20 é \\ ; : @ ~ + { } | [ ] ` ' \" < %")));
const hostText = () => word("example.com EXAMPLE.org a.b.example localhost 192.0.2.1 0xc0.0.2.1 [2001:DB8:0::1] bücher.example a_b.example ex%41mple.com a..b 1.2.3.4.5");
const urlText = () =>
  word("https:// https:// http:// HTTP:// ws:// ftp:// ssh:// git+https:// postgres:// s3:// https:/") +
  maybe(0.2, word("me@ me:p%40ss@ a@b:c@"), "") +
  hostText() +
  maybe(0.3, word(":80 :443 :8080 : :99999 :0"), "") +
  maybe(0.8, `/${pathText()}`, "") +
  maybe(0.5, `?${queryText()}`, "") +
  maybe(0.3, `#${pathText()}`, "");

function urlChange() {
  const [part, value] = pick(
    ["pathname", pathText()],
    // Against the standard, Node drops a lone "?" if searchParams has just changed.
    ["search", queryText().replace(/^\?$/, "")],
    ["hash", pathText()],
    ["hostname", hostText()],
    ["host", hostText() + word(":81 :443 ")],
    ["port", word("80 443 8080 x ")],
    ["protocol", word("http https: ftp x")],
    [word("username password"), queryText()],
  );
  return pick(`u.${part} = ${json(value)}`, paramsChange("u.searchParams"));
}

const paramsChange = (params) =>
  `${params}.${pick(`${word("set append")}(${json(word("a b é"))}, ${json(queryText())})`, `delete("a"${maybe(0.3, ', ""', "")})`, "sort()")}`;

function value(depth) {
  const inner = () => value(depth - 1);
  if (depth === 0 || random() < 0.2) {
    return pick(number(), json(letters(3)), "shared", word("null undefined true 5n new(Date)(5) /a/gi Object(1) Object('s') Object(2n) bytes bytes.buffer bytes.subarray(1) new(DataView)(bytes.buffer,1)"), maybe(0.1, word("(()=>1) Symbol() new(WeakMap) Promise.resolve() new(Proxy)({},{})"), "1"));
  }
  return pick(
    () => `[${list(0, 3, () => maybe(0.9, inner(), ""))}]`,
    () => `({${list(0, 3, () => `${word("a b 1 0 ['__proto__'] [Symbol()]")}: ${inner()}`)}})`,
    () => `new Map([${list(0, 2, () => `[${inner()}, ${inner()}]`)}])`,
    () => `new Set([${list(0, 3, inner)}])`,
    () => `Object.assign(new ${word("Error TypeError RangeError")}("m", {cause: ${pick(number(), "[1]")}}), {extra: 1})`,
    () => `new (class { own = ${inner()}; get other() { return 1 } })`,
    () => `Object.freeze({get a() { return ${inner()} }})`,
  )();
}

const bytes = (marked = 0.2) => `new Uint8Array([${maybe(marked, word("239,187,191, 255,254, 254,255,"), "")}${list(0, 4, () => pick(int(0, 255), int(32, 126), "195,169", "240,159,152,128", "226,130"))}])`;

const KINDS = {
  date_spellings: () => `${word("Date.parse +new(Date)")}(${json(dateText())})`,
  date_scraps: () => `Date.parse(${json(maybe(0.3, dateText().slice(0, int(4, 30)), "") + text(1, 9, dateScrap))})`,
  date_methods() {
    const date = pick(`new Date(${pick(instant(), int(-9e15, 9e15), NaN)})`, `new Date(${int(0, 2100)}, ${list(1, 6, () => int(-40, 70))})`);
    const writer = word("toString toTimeString toDateString toUTCString toISOString toJSON getDay getTimezoneOffset");
    return pick(`${date}.${writer}()`, `+new Date(String(${date}))`, `+new Date(${date})`, `${date}.set${word("Month Date Hours FullYear UTCMinutes")}(${int(-99, 99)})`);
  },
  number_reading: () =>
    pick(
      `${word("Number Number parseFloat parseFloat parseInt BigInt isNaN isFinite Math.abs Math.max Math.round Math.sign")}(${json(numberText())})`,
      `parseInt(${json(numberText())}, ${pick(2, 8, 10, 16, 36, int(-1, 38))})`,
      `${word("parseInt parseFloat BigInt Number")}(${pick(number(), `${int(1, 9)}${digits(0, 40)}n`, word("null undefined true [] [7] {} new(Date)(5)"))})`,
    ),
  number_writing: () => `${number()}.${word("toFixed toPrecision toExponential toString")}(${pick("", int(0, 4), int(0, 20), int(-1, 101))})`,
  math: () =>
    pick(
      `Math.${word("acos acosh asin asinh atan atanh cbrt cos cosh exp expm1 log log10 log1p log2 sin sinh tan tanh")}(${number()})`,
      `Math.${word("sin cos tan exp log log2 log10 log1p")}(${number()})`,
      `Math.${word("pow atan2")}(${number()}, ${pick(number(), int(-40, 40))})`,
    ),
  exact_math: () =>
    pick(
      `Math.${word("abs ceil clz32 floor fround round sign sqrt trunc")}(${number()})`,
      `Math.${word("hypot min max imul")}(${list(0, 4, number)})`,
      `Math.pow(${int(-12, 12)}, ${int(0, 14)})`,
      `Math.pow(2, ${int(-1080, 1030)})`,
      `Math.log10(1e${int(-20, 22)})`,
      `Math.log2(${2 ** int(-60, 60)})`,
    ),
  collation() {
    const locale = json(pick(undefined, "en", word(LANGUAGES), word("en-US en-GB fr-CA de-AT pt-BR es-MX zh-CN zh-TW en-u-kn-true en-u-kf-upper")));
    const options = json(
      maybe(0.6, {
        numeric: maybe(0.5, pick(true, false)),
        sensitivity: maybe(0.5, word("base accent case variant")),
        caseFirst: maybe(0.2, word("upper lower false")),
        ignorePunctuation: maybe(0.2, pick(true, false)),
      }),
    );
    const start = letters(2);
    const [a, b] = [json(start + letters(3)), json(pick(start, start.toUpperCase(), "") + letters(3))];
    return pick(`${a}.localeCompare(${b}, ${locale}, ${options})`, `[${a}, ${b}].sort(new Intl.Collator(${locale}, ${options}).compare)`);
  },
  letter_case: () => `${json(letters(6))}.toLocale${word("Upper Lower")}Case(${formatLocale()})`,
  number_formats() {
    const args = `${formatLocale()}, ${maybe(0.9, numberOptions())}`;
    const amount = pick(number(), number(), `(${word("-1 1")}${digits(0, 25)}n)`);
    const input = pick(amount, amount, json(`${digits(1, 22)}.${digits(1, 5)}`));
    return pick(`${amount}.toLocaleString(${args})`, `[${amount}, null, "a"].toLocaleString(${args})`, `Intl.NumberFormat(${args}).${word("format formatToParts")}(${input})`);
  },
  date_formats() {
    const args = `${formatLocale()}, ${maybe(0.9, dateOptions())}`;
    const date = `new Date(${maybe(0.98, instant(), NaN)})`;
    return pick(`${date}.toLocale${word("Date Time ")}String(${args})`, `new Intl.DateTimeFormat(${args}).${word("format formatToParts")}(${date})`);
  },
  urls() {
    const other = word("mailto:a@example.com file:///tmp/a%20b file:///C:/x/../y data:text/plain,hi urn:a:b example.com git@example.com:a/b.git");
    const args = pick(json(urlText()), json(urlText()), `${json(word("/a ./ ../ a ?") + pathText())}, ${json(urlText())}`, json(other));
    const parts = "href origin protocol username password host hostname port pathname search hash".split(" ");
    return `{ const u = new URL(${args}); ${maybe(0.1, `u.href = ${json(urlText())};`, "")} ${list(0, 2, urlChange).join("; ")}; return [${parts.map((part) => `u.${part}`)}, ...u.searchParams].join(" ") }`;
  },
  search_params() {
    const source = pick(json(queryText()), json(queryText()), json({ a: queryText(), b: [1, 2] }), json(list(0, 3, () => list(2, maybe(0.1, 3, 2), queryText))), word("undefined null new(Map)([[1,2]]) new(URLSearchParams)('a=1')"));
    const read = word("String(p) [...p] [...p.keys()] [...p.values()] p.get('a') p.getAll('a') p.has('b') p.has('a','') p.size Object.fromEntries(p)");
    return `{ const p = new URLSearchParams(${source}); ${list(0, 3, () => paramsChange("p")).join("; ")}; return ${read} }`;
  },
  encodings() {
    const decoder = `new TextDecoder(${json(pick(undefined, word("utf-8 UTF8 utf-16le utf-16be")))}, ${json({ fatal: maybe(0.3, true), ignoreBOM: maybe(0.3, true) })})`;
    return pick(
      `btoa(${json(letters(4))})`,
      `atob(${json(text(0, 9, () => pick("a", "Q", "+", "/", "9", "aGk", pick("=", "==", " ", "\n", "-", "é"))))})`,
      `new TextDecoder(${json(word("latin1 ascii windows-1252"))}).decode(new Uint8Array([${list(0, 4, () => int(0, 255))}]))`,
      `[...new TextEncoder().encode(${json(letters(5))})]`,
      `{ const target = new Uint8Array(${int(0, 9)}); return [new TextEncoder().encodeInto(${json(letters(5))}, target), ...target] }`,
      `${decoder}.decode(${bytes()}${word(".buffer .subarray(1) ")})`,
      // Against the standard, Node drops a byte order mark that follows a first piece of one broken character.
      `{ const d = ${decoder}; return d.decode(${bytes()}, {stream: true}) + d.decode(${bytes(0)}) + d.encoding }`,
    );
  },
  clones: () => `{ const shared = {}, bytes = new Uint8Array([1, 2, 3]); shared.self = shared; const v = ${value(3)}; return [structuredClone(v), shared] }`,
};

const cases = list(Number(count), Number(count), KINDS[kind]).map((source) => [source, show(runInThisContext(`() => ${source}`))]);
console.log(JSON.stringify({ node_major: parseInt(process.versions.node), prelude: String(show), cases }));
