// The shapes that the pages share, and those of the server's answers as far as the pages read them.

interface JSON {
  rawJSON(text: string): unknown;
  isRawJSON(value: unknown): boolean;
}

type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, unknown>;
type TagOf<Spec extends string> = Spec extends `${infer Tag}.${string}` ? Tag : Spec;
type ElementOf<Spec extends string> = TagOf<Spec> extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[TagOf<Spec>] : HTMLElement;
type Box = HTMLTextAreaElement | HTMLInputElement;
type Tone = "plain" | "accent" | "good" | "warn" | "bad";
type Icon = import("./src/lib/dom.js").Icon;

/** Any JSON value. A number that JavaScript cannot hold is a `JSON.rawJSON`. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- users' data has no shape of ours
type Json = any;
type Schema = Json;

/** What the router shows. `refresh` is called when the library has changed. */
interface Page {
  title: string;
  element: HTMLElement;
  refresh?: () => Promise<unknown>;
}

/** The body of a routine's page. `show` is given each later reading of the routine. */
type Tab = (shown: Shown) => { element: HTMLElement; show?: (shown: Shown) => void };

/** A schema, as a form sees it. */
interface Shape {
  type?: string;
  nullable?: boolean;
  choices?: Json[];
  default?: Json;
  description?: unknown;
  format?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  prefixItems?: Schema[];
}

/** One value's place in a form. `path` names it, and is empty at the top. */
interface Slot {
  root: Schema;
  schema: Schema;
  title: string;
  path: string;
  value: Json;
  set: (value: Json) => void;
}

/** A value being edited. It has `text` while it is shown as JSON, which may not be valid yet. */
interface Editing {
  value: Json;
  text?: string;
}

interface ExampleDraft {
  name: string;
  input: Editing;
  files: { path: string; content: Fixture }[];
  piped?: Piped;
  world: Editing;
  handoff: boolean;
  context?: Json;
  output: Editing;
}

interface Expansion {
  examples: ExampleDraft[];
  /** The last example that the page made by itself, as it was then. */
  untouched?: string;
  change: string;
  dropped: string[];
  /** What the schemas and the source were copied from. */
  base?: { version: number; input: Schema; output: Schema; source: string };
  input?: Editing;
  output?: Editing;
  /** Whether the person writes the source. */
  written?: boolean;
  source?: string;
}

/** A request that stages a proposal. Only one with each `key` runs at a time. */
interface Work {
  key: string;
  label: string;
  path: string;
  request: () => object;
  needsModel?: () => boolean;
}

/** Work that is under way, or that has failed. */
interface Job {
  operation: string;
  steps: string[];
  error?: unknown;
  show: () => void;
}

type Status = "completed" | "needs_agent" | "failed";
type Purpose = "reuse" | "test" | "unclassified";
type Fixture = string | { base64?: string; error?: string };
type Day = Record<Purpose, number> & { day: string };

interface Problem {
  code?: string;
  message: string;
  hint?: string;
}

interface Piped {
  text: Fixture;
  exit_code?: number;
}

interface Outcome {
  status: Status;
  output?: Json;
  reason?: string;
  context?: Json;
  error?: Problem;
}

interface Example {
  input: Json;
  files?: Record<string, Fixture>;
  piped?: Piped;
  root?: string;
  now?: string;
  git?: Json;
  history?: Json;
  http?: Json;
  /** Missing from another project's example. */
  expected?: Outcome;
  captured?: boolean;
}

interface Listing {
  name: string;
  description: string;
  version: number;
  origin: "own" | "shared" | "builtin";
  owner?: string;
  paused: boolean;
  shared: boolean;
}

interface Listings {
  routines: Listing[];
  next: number | null;
}

interface Routine extends Listing {
  revision: number;
  contract: string;
  signature: string;
  input: Schema;
  output: Schema;
  capabilities: string[];
  limits: Record<string, number>;
  examples: (Example & { name: string })[];
  source: string;
  counts: Record<Purpose, number>;
}

interface CallSummary {
  run: string;
  at: string;
  version: number;
  purpose: Purpose;
  status: Status;
  elapsed_ms: number;
  input: string | null;
}

interface Shown {
  routine: Routine;
  history: {
    operations: { action: "save" | "rename" | "remove" | "undo" | "redo"; version: number; name: string; at: string }[];
    can_undo: boolean;
    can_redo: boolean;
  };
  activity: { days: Day[]; calls: CallSummary[] };
}

interface Receipt {
  root: string;
  files: number;
  bytes: number;
  paths?: string[];
  problems: { path: string; message: string; samples?: string[] }[];
}

/** A run's result, or with `at` its record. */
interface Run extends Outcome {
  at?: string;
  input: Json;
  version: number;
  purpose: Purpose;
  elapsed_ms: number;
  recorded?: boolean;
  receipt: Receipt;
  console?: string[];
  warnings?: string[];
  capture?: { fixtures?: Partial<Example>; unavailable?: string };
}

interface Finding extends Problem {
  severity: "error" | "warning" | "info";
  kind: string;
  safety?: string;
  example?: Example;
  /** Of the proposal that it is about. */
  id?: string;
}

interface CheckReport {
  ok: boolean;
  summary: string;
  findings: Finding[];
}

/** One trial of a contract test. */
interface Case {
  name: string;
  kind: string;
  outcome: string;
}

interface CheckField {
  element: HTMLElement;
  /** Its part of the request. */
  read(): object | Promise<object>;
}

/** `key` names the field in the request. */
type FieldMaker<More extends unknown[] = []> = (key: string, label: string, ...more: More) => CheckField;

interface Step {
  index: number;
  kind: string;
  status: string;
  duration_ms?: number;
  controls?: object[];
}

interface Walked {
  name: string;
  ok: boolean;
  steps: Step[];
}

interface Tool {
  name: string;
  description: string;
  inputSchema: Schema;
}

interface Transcript {
  status: string;
  elapsed_ms: number;
  result: unknown;
  result_bytes: number;
  trace?: Receipt;
}

interface Check<Details = object> {
  title: string;
  about: string;
  fields: CheckField[];
  /** Whether it tells of its progress, and can be cancelled. */
  long?: boolean;
  /** What can be done about a finding. */
  offer?(finding: Finding): Child;
  /** The fields that only this check's report has. */
  view?(report: Details): Child | Promise<Child>;
}

interface Theme {
  name: string;
  description: string;
  colors: Record<string, string>;
  radius_px: number;
}

interface Themes {
  presets: Theme[];
  chosen: Theme[];
}

interface Spent {
  requests: number;
  unreported: number;
  input_tokens: number;
  output_tokens: number;
  usd: number | null;
}

interface Authoring {
  ready: boolean;
  missing: string | null;
  connection: { kind: string; model: string | null } | null;
  allowance: { requests_left: number; requests_per_day: number; spend_limit_usd: number | null; today: Spent };
}

interface Review {
  id: string;
  digest: string;
  state: "staged" | "failed" | "approved" | "discarded" | "stale" | "altered";
  name: string;
  base_version: number | null;
  change: string;
  author: "person" | "agent" | "model" | "upgrade";
  connection: string | null;
  at: string;
  notices: string[];
  source: string;
  source_diff: string;
  contract_diff: string;
  capabilities: string[];
  error: Problem | null;
  examples: {
    name: string;
    ok: boolean;
    input: Json;
    expected: Outcome;
    actual: Outcome;
    difference?: { path: string };
    new: boolean;
    withheld: boolean;
  }[];
  checks: Finding[];
  findings: Finding[];
  replay: { runs: number; changed: { input: Json; before: Outcome; after: Outcome }[] };
  questions: string[];
  warnings: string[];
  spent: Spent;
}

interface Usage {
  files: number;
  problems: { path: string; message: string }[];
  models: ({ client: "claude" | "codex"; model: string; unreported?: Record<string, number> } & Record<string, unknown>)[];
  routines: {
    routine: string | null;
    accounts: Record<string, { round_trips: number; tokens: number }>;
    offered: number;
    offered_not_chosen: number;
  }[];
  standing: { estimated_tokens: number };
  clocks: Record<string, { total_ms: number | null; measured: number; unknown: number }>;
}

interface Candidate {
  id: string;
  kind: string;
  summary: string;
  occurrences: number;
  round_trips: number;
  tokens: number;
  routine: string | null;
}

/** A handoff or a failure that recurs. */
interface Trouble {
  routine: string;
  status: Status;
  cause: string;
  count: number;
  example: Example;
}

interface Learning {
  report: {
    candidates: Candidate[];
    examples: Trouble[];
    regressions: { routine: string; version: number; previous: number; cause: string }[];
  };
  excerpts: Record<string, string[]>;
}
