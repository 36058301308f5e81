// Names the keys in which configuration files differ. No value reaches the output, as any may be a secret.
import { diff, file, glob, handoff } from "clearings";

type Input = { paths: string[]; values: boolean; ignore: string[]; top: number };
/** A file, and what it has at the key in question. */
type Holder = { path: string; value: any };
type Drift =
  | { key: string; kind: "missing"; missing_from: string[] }
  | { key: string; kind: "type" | "value"; groups: string[][] };

const READERS: Record<string, "json" | "yaml" | "toml"> = { json: "json", yaml: "yaml", yml: "yaml", toml: "toml" };

export default function ({ paths, values, ignore, top }: Input) {
  const matches = paths.map((path) => (/[*{]/.test(path) ? glob(path) : [path]));
  const files = [...new Set(matches.flat())];
  if (files.length < 2 || matches.some((found) => found.length === 0)) {
    return handoff("There must be two files or more, and each pattern must match one.", { paths, files });
  }

  const holders: Holder[] = [];
  for (const path of files) {
    const reader = READERS[path.split(".").at(-1)!.toLowerCase()];
    if (!reader) return handoff("The file is not named as JSON, YAML or TOML.", { path });
    try {
      const value = file(path)[reader]();
      if (typeof value !== "object" || Object.keys(value ?? {}).length === 0)
        return handoff("The file has no keys.", { path });
      holders.push({ path, value: Array.isArray(value) ? { ...value } : value });
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      // The parser's message can quote a value.
      return handoff("The file does not parse.", {
        path,
        line: Number(/(?:line |:)(\d+)/.exec(error.message)?.[1] ?? 0),
      });
    }
  }

  const drift = compare(holders, "", new Set(ignore)).filter(({ kind }) => values || kind !== "value");
  const byKind = (kind: Drift["kind"]) => drift.filter((each) => each.kind === kind);
  const [missing, type, value] = [byKind("missing"), byKind("type"), byKind("value")];
  return {
    ok: drift.length === 0,
    files,
    total: drift.length,
    counts: { missing: missing.length, type: type.length, value: value.length },
    drift: [...missing, ...type, ...value].slice(0, top),
  };
}

/** Compares tables. `diff` finds the keys that differ, so that JavaScript never walks the rest. */
function compare(tables: Holder[], prefix: string, ignored: Set<string>): Drift[] {
  const pointers = tables.slice(1).flatMap(({ value }) => diff(tables[0].value as object, value));
  const steps = new Set(pointers.map(({ path }) => path.split("/", 2)[1]));
  const names = [...steps].map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));

  return names.sort().flatMap((name) => {
    const key = prefix + name;
    if (ignored.has(key)) return [];
    const found: Drift[] = [];
    const lacking = tables.filter(({ value }) => !Object.hasOwn(value, name));
    if (lacking.length > 0) found.push({ key, kind: "missing", missing_from: lacking.map(({ path }) => path) });

    const holders = tables
      .filter((table) => !lacking.includes(table))
      .map(({ path, value }) => ({ path, value: value[name] }));
    const types = partition(holders, (a, b) => typeOf(a) === typeOf(b));
    if (types.length > 1) return [...found, { key, kind: "type", groups: types }];
    if (typeOf(holders[0].value) === "object") return [...found, ...compare(holders, `${key}.`, ignored)];
    const groups = partition(holders, (a, b) => a === b || diff(a, b).length === 0);
    return groups.length > 1 ? [...found, { key, kind: "value", groups }] : found;
  });
}

/** The files, in groups that agree. */
function partition(holders: Holder[], agree: (a: unknown, b: unknown) => boolean): string[][] {
  const groups: { value: unknown; paths: string[] }[] = [];
  for (const { path, value } of holders) {
    const group = groups.find((each) => agree(each.value, value));
    if (group) group.paths.push(path);
    else groups.push({ value, paths: [path] });
  }
  return groups.map(({ paths }) => paths);
}

function typeOf(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value === "bigint" ? "number" : typeof value;
}
