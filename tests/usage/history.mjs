// Seeded histories in which repeated work is planted among work that must not be taken for it.

import { Random } from "../javascript/random.mjs";
import { Claude, Codex } from "./transcripts.mjs";

/** @typedef {import("./transcripts.mjs").Call} Call */

const NAMES = "alpha beta core delta edge fleet gate hub index join kiln lens mesh node orbit pool".split(" ");

/** Every piece of work is made from one of these, which gives it fresh names and values. */
class Dice extends Random {
  name = () => this.pick(NAMES);
  n = () => 1 + this.below(500);
  source = () => `src/${this.name()}/${this.name()}.${this.pick(["rs", "ts", "py"])}`;
  /** @param {string} text */
  maybe = (text) => this.pick([text, ""]);
}

/** @type {(...commands: string[]) => Call[]} */
const shell = (...commands) => commands.map((command) => ({ command }));
/** @type {(...paths: string[]) => Call[]} */
const read = (...paths) => paths.map((path) => ({ read: path }));

/** @type {Record<string, (dice: Dice) => Call[]>} */
const PLANTED = {
  "error counts": (d) => shell(`${d.maybe("cd logs && ")}grep ${d.pick(["ERROR", "WARN"])} ${d.name()}-${d.n()}.log | cut -d' ' -f4 | sort | uniq -c | sort -rn${d.maybe(" | head -20")}`),
  "column sums": (d) => shell(`awk -F, 'NR > 1 { sum[$1] += $${d.n()} } END { for (k in sum) print k, sum[k] }' data/${d.name()}.csv${d.maybe(" | sort")}`),
  "slow requests": (d) => shell(`jq -s 'map(select(.ms > ${d.n()})) | group_by(.route) | map({route: .[0].route, n: length})' traces/${d.n()}.jsonl`),
  "best loss": (d) => {
    const rows = d.pick(["rows", "records", "history"]);
    return shell(`python3 - <<'EOF'\nimport json\n${rows} = [json.loads(line) for line in open("runs/${d.name()}/metrics.jsonl")]\n${d.maybe(`print(len(${rows}))\n`)}best = min(${rows}, key=lambda r: r["val_loss"])\nprint(best["step"], best["val_loss"])\nEOF`);
  },
  "missing translations": (d) => shell(`node -e "const [a, b] = ['en', '${d.name()}'].map((l) => JSON.parse(require('fs').readFileSync('locales/' + l + '.json'))); console.log(Object.keys(a).filter((k) => !(k in b)))"`),
  "failing tests": (d) => shell(`cargo test -p ${d.name()}${d.n()} 2>&1 | grep -E 'FAILED|panicked' | head -${d.n()}`),
  authors: (d) => shell(`git log --since=2026-0${1 + d.below(9)}-01 --format=%an | sort | uniq -c`),
  "unmatched ids": (d) => shell(`comm -23 <(cut -d, -f1 ${d.name()}.csv | sort) <(cut -d, -f1 ${d.name()}.csv | sort)`),
  timeouts: (d) => shell(`grep -c 'timed out' logs/worker-${d.n()}.log`),
  coverage: (d) => shell(`cat > /tmp/c${d.n()}.py <<'EOF'\nimport xml.etree.ElementTree as ET\nroot = ET.parse("cov/${d.name()}.xml").getroot()\nfor c in root.iter("class"):\n    if float(c.get("line-rate")) < 0.${d.n()}:\n        print(c.get("filename"))\nEOF`).map(({ command = "" }) => ({ command: `${command}\npython3 ${command.split(" ")[2]}` })),
  "folder sizes": (d) => shell(`for f in ${d.name()}/*/; do echo "$f $(find $f -name '*.rs' | xargs cat | wc -l)"; done | sort -k2 -n`),
  "experiment review": (d) => {
    const run = `experiments/${d.name()}-${d.n()}`;
    return [...shell(`ls ${run}`).slice(d.below(2)), ...read(`${run}/config.yaml`, `${run}/results.json`, `${run}/train.log`)];
  },
  invoices: (d) => read(`invoices/${d.name()}.csv`, `invoices/${d.name()}-paid.csv`, `customers/${d.name()}.json`),
  "release notes": (d) => shell(`git log --oneline v0.${d.n()}..HEAD`, `git diff --stat v0.${d.n()}`),
  "nightly log": (d) => [{ read: `ci/nightly-${d.n()}.log`, output: "step passed\n".repeat(900) }],
};

/**
 * Everyday work. Much of it recurs too: finding one's way, changing things, and tiny calculations.
 * @type {((dice: Dice) => Call[])[]}
 */
const DISTRACTORS = [
  (d) => [...shell(`grep -rn ${d.name()} src${d.maybe(" | head -30")}`), ...read(d.source(), d.source())],
  (d) => [...read(d.source()), { edit: d.source() }, ...shell("cargo build", "cargo test")],
  (d) => [...read("package.json", `config/${d.name()}.yaml`), { edit: "package.json" }],
  (d) => shell("git status", "git diff", `git commit -am '${d.name()}'`),
  (d) => shell("git status --short", `ls -la ${d.name()}`),
  (d) => shell(`sed -n '1,${d.n()}p' ${d.source()}`, `wc -l ${d.source()}`),
  (d) => shell(`find . -name '*${d.name()}*' | head`, `cat ${d.source()}`),
  (d) => shell(`grep -rn ${d.name()}_${d.n()} src | wc -l`),
  (d) => [...read("README.md", d.source(), d.source()), ...read(`docs/${d.name()}.md`).slice(d.below(2))],
  (d) => shell(`python3 -c "print(round(${d.n()} * ${d.n()} / 1024, 2))"`),
  (d) => shell(`echo $((${d.n()} * 60))`, `date -d '+${d.n()} days'`),
  (d) => shell(`node -e "console.log([${d.n()}, ${d.n()}, ${d.n()}].map((n) => n * 1.2).join(' '))"`),
  (d) => shell(`sed -i 's/${d.name()}/${d.name()}/g' ${d.source()}`),
  (d) => shell(`cut -d, -f2 ${d.name()}.csv | sort | uniq > ${d.name()}.txt`),
  (d) => shell(`find build/${d.name()} -name '*.o' | sort | xargs rm -f`),
  (d) => shell(`python3 - <<'EOF'\nimport json\nc = json.load(open("${d.name()}.json"))\nc["n"] = ${d.n()}\njson.dump(c, open("${d.name()}.json", "w"))\nEOF`),
  (d) => shell(`curl -s -X POST localhost:3000/${d.name()} -d '{}' | jq .id`),
  (d) => shell(`npm install ${d.name()} 2>&1 | tail -5`),
  (d) => shell(oneOff(d)),
];

/** An analysis that is put together afresh. @param {Dice} d */
function oneOff(d) {
  const steps = [
    "x = [r.split()[0] for r in x]", "x = sorted(set(x), key=len)", "x = [r for r in x if re.search('a', r)]",
    "x = list(Counter(x).most_common(5))", "x = [r.lower().strip() for r in x[1:]]", "x = list(zip(x, reversed(x)))",
    "x = {r: i for i, r in enumerate(x)}", "print(max(map(len, x)), min(x))", "assert all(x), x.index('')",
    "x = [base64.b64decode(r).hex() for r in x]", "print(statistics.median(float(r) for r in x))",
    "x = itertools.groupby(x, str.isdigit)", "while x and not x[-1]: x.pop()", "print(textwrap.fill(' '.join(x)))",
  ];
  return `python3 - <<'EOF'\nx = open("${d.name()}.txt").readlines()\n${[0, 1, 2, 3].map(() => d.pick(steps)).join("\n")}\nEOF`;
}

/**
 * Writes a history of 40 conversations, and gives the names of the work that is planted in it.
 * Each prompt says what its request is, for scoring: the miner does not go by prompts.
 * @param {string} home @param {string} project @param {number} seed
 */
export function plant(home, project, seed) {
  const dice = new Dice(seed);
  const planted = Object.keys(PLANTED).filter(() => dice.below(3) > 0);
  /** @type {{label: string, calls: Call[], order: number}[]} */
  const requests = [];
  /** @type {(label: string, make: (dice: Dice) => Call[], count: number) => void} */
  const add = (label, make, count) => {
    while (count-- > 0) requests.push({ label, calls: make(dice), order: dice.below(1e9) });
  };
  // What is not planted is still done once or twice.
  for (const [label, make] of Object.entries(PLANTED)) add(label, make, planted.includes(label) ? 3 + dice.below(5) : 1 + dice.below(2));
  add("everyday work", () => dice.pick(DISTRACTORS)(dice), 400);

  const conversations = Array.from({ length: 40 }, (_, n) => (n % 2 ? new Claude(project) : new Codex(project, { old: n % 4 === 0 })));
  for (const { label, calls } of requests.sort((a, b) => a.order - b.order)) {
    const conversation = dice.pick(conversations).prompt(label);
    const aside = label in PLANTED && dice.below(4) === 0 ? shell(dice.pick(["pwd", "git status", `cat ${dice.source()}`])) : [];
    for (const call of [...aside, ...calls]) conversation.respond([call]);
    conversation.respond();
  }
  for (const conversation of conversations) conversation.write(home);
  return planted;
}

/**
 * How many planted repeats the candidates found, and which candidates are false or found twice.
 * @param {{evidence: {prompt: string}[]}[]} candidates @param {string[]} planted
 */
export function score(candidates, planted) {
  const missed = new Set(planted);
  const wrong = candidates.filter(({ evidence }) => evidence.some((it) => it.prompt !== evidence[0].prompt) || !missed.delete(evidence[0].prompt));
  return { missed: [...missed], wrong };
}
