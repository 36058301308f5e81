/**
 * All that a routine can import. Its default export takes the input and returns JSON or a handoff.
 * Every function is synchronous and read-only. There is no Node, `fetch` or timer; the clock is
 * fixed and the zone is UTC. JavaScript loops are slow here: leave bulk work to `Rows` and `grep`.
 * A failed or denied read throws, and catching it still ends the run as `needs_agent`: probe with
 * `exists()`. Parse errors may be caught. An integer beyond 2^53 is read as a `bigint`.
 */
declare module "clearings" {
  /** Return this when the agent must take over. `context` is JSON. */
  export function handoff(reason: string, context?: unknown): Handoff;
  /** Relative to the project, or absolute within a grant. Unpacks `.gz` and `.zst`. Needs `files`. */
  export function file(path: string, options?: { encoding?: string }): FileSource;
  /** Piped text, or a wrapped command's stdout and stderr. Needs `piped`. */
  export function piped(options?: { encoding?: string }): Source & { readonly exitCode: number | null };
  /** A source over a string. */
  export function source(text: string): Source;
  /** Sorted paths of files; `!PATTERN` excludes. Git-ignored ones are included unless `skipIgnored`. Needs `files`. */
  export function glob(patterns: string | string[], options?: { skipIgnored?: boolean }): string[];
  /** Matching lines in path and line order; `line` counts from 1. Needs `files`. */
  export function grep(
    regex: RegExp,
    globs: string | string[],
    options?: { skipIgnored?: boolean; encoding?: string },
  ): { path: string; line: number; text: string }[];
  /** Line hunks for two strings, changed paths for other JSON values. Empty when equal. */
  export function diff(a: string, b: string): Hunk[];
  export function diff(a: unknown, b: unknown): Difference[];

  /** The project's repository. An unknown revision throws, except in `resolve`. Needs `git`. */
  export const git: {
    file(rev: string, path: string, options?: { encoding?: string }): Source & { exists(): boolean };
    /**
     * The working tree against `rev`, untracked files included. `lines` are the new or changed ranges,
     * inclusive, from 1. A move is a deletion and an addition; CRLF equals LF.
     */
    changes(rev: string): { path: string; status: "added" | "modified" | "deleted"; lines: [number, number][] }[];
    /** The commit id of the best common ancestor. `b` is `HEAD` by default. */
    mergeBase(a: string, b?: string): string | null;
    /** Newest first, from `rev` (`HEAD`), without what the revision `since` reaches. `date` is ISO 8601. */
    log(options?: { rev?: string; since?: string; limit?: number }): Commit[];
    /** By name. */
    tags(): { name: string; commit: string }[];
    /** The commit id, or `null` if there is no such revision or no repository. */
    resolve(rev: string): string | null;
  };
  /** GET from an endpoint that a person granted under `name`. Needs `http:NAME`. */
  export const http: {
    get(name: string, query?: Record<string, string | number | boolean>, options?: { encoding?: string }): Source;
  };
  /**
   * Compares two PNGs. A pixel has changed when a channel differs by more than `tolerance` (8). `ok`
   * allows `ratio` of them; by default 0.001, and no solid block of 16x16.
   */
  export const images: {
    compare(baseline: Source, current: Source, options?: { tolerance?: number; ratio?: number; ignore?: Area[] }): ImageReport;
  };

  /** UTF-8 unless a byte-order mark or `encoding` ("utf-16le", "windows-1252", ..) says otherwise. */
  export interface Source {
    /** The number of stored bytes. */
    readonly size: number;
    /** Hex digest of the stored bytes. */
    sha256(): string;
    /** Keeps line ends. */
    text(): string;
    /** Drops line ends. Replaces invalid bytes, as `match` and `grep` do; other readers throw. */
    lines(): Stream<string>;
    /** Also reads `NaN` and `Infinity`. */
    json(): Parsed;
    /** YAML 1.2. Several documents give an array; with `all`, so do one and none. */
    yaml(options?: { all?: boolean }): Parsed;
    /** Dates are strings. */
    toml(): Parsed;
    /** The root element. */
    xml(): XmlElement;
    /** Rows keyed by the header, cells as strings. Blank rows are left out. */
    csv(options?: CsvOptions): Rows<Record<string, string>> & { readonly columns: string[] };
    /** One JSON value a line. A half-written last line throws, or with `partialTail` sets `partial`. */
    jsonl(options?: { partialTail?: boolean }): Rows<Parsed> & { readonly partial: boolean };
    /**
     * The named groups of each matching line; a group that took no part is `null`. `continuation`
     * names a field for the unmatched lines that follow (a stack trace), `line` one for the line number.
     */
    match(regex: RegExp, options?: { continuation?: string; line?: string }): Rows;
  }
  export interface FileSource extends Source {
    exists(): boolean;
    stat(): { kind: "file" | "directory"; size: number; modifiedMs: number };
  }
  export interface CsvOptions {
    /** By default the one of `,` `;` tab `|` that the header uses. */
    delimiter?: string;
    /** Lines to pass over before the header. */
    skip?: number;
    /** The decimal mark, which settles numbers such as `1,234`. */
    decimal?: "." | ",";
    /** Names for a file with no header. Add `skip: 1` to replace a header. */
    columns?: string[];
    /** Accept short rows (their missing cells are `null`) and drop cells beyond the header. */
    ragged?: boolean;
    /** What to do with rows labelled "Total" or "Subtotal". Without it, ending in one is an error. */
    totals?: "drop" | "keep";
  }

  /** Not an array: each use reads the source again, in constant memory. */
  export interface Stream<T> extends Iterable<T> {
    count(): number;
    toArray(): T[];
  }
  /** Native bulk work. A field may be a dotted path. A field that no row has is an error. */
  export interface Rows<T = Record<string, Parsed>> extends Stream<T> {
    /** Rows where every field equals the value or one of the values, or matches. `null` also means missing. */
    where(conditions: Record<string, Scalar | Scalar[] | RegExp>): Rows<T>;
    /** Only these fields, keyed as spelt; a missing one is `null`. */
    pick(...fields: string[]): Rows;
    /** Replaces every match in a text field with literal text, e.g. to fold ids before `group`. */
    replace(field: string, regex: RegExp, replacement: string): Rows<T>;
    /** One object a group, in first-seen order: the fields, then the aggregates. `[]` makes one group. */
    group(fields: string[], aggregates?: Record<string, "count" | [Operation, string]>): Record<string, Parsed>[];
  }
  /**
   * Skips missing, null and empty values; with none left, gives 0 for counts and sums and else `null`.
   * `sumExact` gives decimal text, `minBy` and `maxBy` the whole row. All but `count`, `first` and
   * `last` need numbers or numeric text, and NaN spreads.
   */
  export type Operation = "count" | "sum" | "sumExact" | "min" | "max" | "mean" | "first" | "last" | "minBy" | "maxBy";
  export type Scalar = string | number | bigint | boolean | null;

  export interface Handoff { readonly reason: string; readonly context: unknown }
  /** `text` is the element's own text and CDATA, without the indentation around children. */
  export interface XmlElement { name: string; attributes: Record<string, string>; children: XmlElement[]; text: string }
  /** Lines count from 1 and have no line ends. `cause` names a difference that does not show. */
  export interface Hunk {
    oldLine: number;
    newLine: number;
    removed: string[];
    added: string[];
    cause?: "line endings" | "final newline" | "whitespace";
  }
  /** `path` is a JSON Pointer. Arrays are compared by position. */
  export interface Difference { path: string; kind: "added" | "removed" | "changed"; before?: Parsed; after?: Parsed }
  export interface Area { x: number; y: number; width: number; height: number }
  export interface ImageReport {
    ok: boolean;
    summary: string;
    findings: { severity: "error" | "warning" | "info"; kind: string; message: string }[];
    width: number;
    height: number;
    changed_pixels: number;
    changed_ratio: number;
    maximum_delta: number;
    regions: (Area & { changed_pixels: number })[];
  }
  export interface Commit { id: string; parents: string[]; author: string; date: string; subject: string; body: string }
  export type Parsed = ReturnType<typeof JSON.parse>;
}

/** Kept with the run, bounded. It is no part of the output. */
declare var console: Console; // eslint-disable-line no-var -- only a `var` merges with other declarations of it
interface Console {
  log(...values: unknown[]): void;
  info(...values: unknown[]): void;
  warn(...values: unknown[]): void;
  error(...values: unknown[]): void;
  debug(...values: unknown[]): void;
}
