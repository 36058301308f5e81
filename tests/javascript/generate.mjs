// Makes ordinary programs from seeds. Each notes what it computes, and runs three times so that
// the engine's caches fill.

import { leaves, templates } from "./expressions.mjs";
import { Random } from "./random.mjs";
import { compound, simple } from "./statements.mjs";

// Stand-ins for the characters that templates use themselves.
const SIGNS = { "≺": "<", "≻": ">", "≪": "<<", "≫": ">>", "⋙": ">>>" };

// What every program can use. `run` gives the notes of one program.
export const PRELUDE = `
let notes, left, later, waiting;
function show(v) {
  if (typeof v === "string") return v.length > 80 ? v.length + escape(v.slice(0, 20) + v.slice(-40)) : "'" + escape(v);
  if (typeof v !== "object" || v === null) return Object.is(v, -0) ? "-0" : typeof v === "function" ? "f" : String(v);
  if (v instanceof Error) return v.name;
  if (v instanceof Map || v instanceof Set) return show([...v]);
  return (Array.isArray(v) ? v.length : "") + "{" + Object.keys(v).map((k) => show(k) + ":" + show(v[k])) + "}";
}
function note(...values) { notes.push(values.map(show).join(" ")); return values[0]; }
const cut = (v) => (typeof v === "string" ? v.slice(0, 12) : v);
const few = (list) => (list.length > 16 ? list.slice(0, 16) : list);
const fuel = () => left-- > 0;
function risky(v) { if (!v) throw new RangeError("no"); return v; }
function* count(n) { try { for (let i = 0; i < n; i++) yield i; } finally { note("closed"); } }
class Base { static made = 0; constructor(a) { this.a = a; } run(v) { return this.a + v; } }
async function run(program) {
  notes = [];
  for (let round = 0; round < 3; round++) {
    left = 12; later = []; waiting = [];
    try { note(program(round)); } catch (error) { note(error); }
    note(later.map((f) => f()));
    while (waiting.length) await waiting.pop();
  }
  return notes.join("|");
}`;

class Generator {
  constructor(seed) {
    this.random = new Random(seed);
    this.names = 0;
    this.variables = [];
    this.jumps = [];
    this.depth = 0;
    this.budget = 10;
  }

  variable(type, assignable) {
    const fitting = this.variables.filter((it) => it.type === type && (it.assignable || !assignable));
    return fitting.length ? this.random.pick(fitting.slice(-3)).name : undefined;
  }

  expression(type, depth) {
    if (type === "stored") return this.fill(this.random.pick(templates.stored), depth);
    if (depth > 0 && this.random.below(3)) return this.fill(this.random.pick(templates[type]), depth - 1);
    const name = this.random.below(4) ? this.variable(type === "any" ? this.random.pick(["any", "num", "str"]) : type) : undefined;
    return name ?? this.random.pick(leaves[type]);
  }

  statements(count) {
    return Array.from({ length: count }, () => {
      const nests = this.depth < 4 && this.budget-- > 0 && this.random.below(5) < 2;
      const template = this.random.pick(nests ? compound : simple);
      const [variables, jumps] = [this.variables.length, this.jumps];
      const text = this.fill(template.replace(/^@/, ""), 1 + this.random.below(2));
      if (template.startsWith("@")) this.variables.length = variables;
      this.jumps = jumps;
      return text;
    }).join("\n");
  }

  block(jumps, last = "") {
    const outer = [this.variables.length, this.jumps];
    this.jumps = jumps;
    this.depth++;
    const text = `{\n${this.statements(1 + this.random.below(3))}\n${this.fill(last, 1)}\n}`;
    this.depth--;
    [this.variables.length, this.jumps] = outer;
    return text;
  }

  fill(template, depth) {
    const own = `v${this.names++}`;
    const declared = [];
    const enter = () => this.variables.push(...declared.splice(0));
    let label, outside;
    const parts = {
      "#": () => own,
      "!": () => (enter(), ""),
      "(": () => ((outside = this.variables.length), ""),
      ")": () => ((this.variables.length = outside), ""),
      label: () => ((label = this.random.below(2) && `l${own}`), label ? `${label}: ` : ""),
      exit: () => ((this.jumps = [...this.jumps, `break l${own};`]), `l${own}`),
      jump: () => this.fill(this.random.pick([...this.jumps, ...this.jumps, "return <stored>;", "throw <stored>;"]), 1),
      block: () => (enter(), this.block(this.jumps)),
      loop: () => (enter(), this.block([...this.jumps, "break;", "continue;", ...(label ? [`break ${label};`, `continue ${label};`] : [])])),
      body: () => (enter(), this.block([], "return <stored>;")),
      yielding: () => this.block([], "note(<any>, yield <any>, yield* count(1));"),
      awaiting: () => this.block([], "return <num> + (await <num>);"),
    };
    const text = template.replace(/<([^<>]+)>/g, (_, part) => {
      if (part.includes("¦")) return this.random.pick(part.split("¦"));
      if (part in parts) return parts[part]();
      if (part[0] === "$") return this.variable(part.slice(1), true);
      if (part in templates) return this.expression(part, depth);
      const name = `v${this.names++}`;
      declared.push({ name, type: part.slice(1), assignable: part[0] === "+" });
      return name;
    });
    enter();
    return text;
  }
}

// The body of the program with this seed, a statement or a brace to a line.
export function generate(seed) {
  const generator = new Generator(seed);
  const start = 'let <+num> = round, <+str> = "s", <+any> = "3", <+arr> = [1, 2], <+obj> = { a: 1 };';
  const head = generator.fill(start, 0);
  const body = generator.statements(5);
  const tail = `note(${generator.variables.map((it) => it.name)});`;
  return [head, body, tail].join("\n").replace(/[≺≻≪≫⋙]/g, (sign) => SIGNS[sign]);
}
