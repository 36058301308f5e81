// Matches the rows of two CSV files by key. Keys are text, so 007 is not 7, and amounts are exact decimals.
import { file, handoff, source, type CsvOptions, type Operation, type Rows, type Source } from "clearings";

type Input = { left: string; right: string; key: string[]; amount?: string[]; ignore: string[]; top: number } & Options;
type Options = Pick<CsvOptions, "delimiter" | "decimal" | "skip" | "totals">;
type Row = Record<string, any>;
type Kind = "duplicate" | "different" | "only_left" | "only_right";
type Finding = { kind: Kind; key: string; detail?: string };

export default function (input: Input) {
  try {
    return reconcile(input);
  } catch (error) {
    if (error instanceof SyntaxError) return handoff(error.message);
    throw error;
  }
}

function reconcile({ left, right, key, amount, ignore, top, ...options }: Input) {
  const files = [file(left), file(right)];
  const tables = files.map((each) => each.csv(options));
  const [ours, theirs] = tables.map(({ columns }) => columns.filter((name) => !ignore.includes(name)));
  const shared = ours.filter((name) => theirs.includes(name) && !key.includes(name));
  const amounts = amount ?? shared.filter((name) => /^amount$/i.test(name));
  const absent = [...key, ...amounts].find((name) => !ours.includes(name) || !theirs.includes(name));
  if (absent !== undefined) return handoff(`Both files need the column \`${absent}\`.`, { left: ours, right: theirs });

  const sums = Object.fromEntries(
    amounts.map((name): [string, [Operation, string]] => [`=${name}`, ["sumExact", name]]),
  );
  const totals = tables.map((table) => table.group([], { "#": "count", ...sums })[0]);
  if (totals[0]["#"] + totals[1]["#"] === 0) return handoff("Neither file has a row.");

  const suspects = suspectKeys(
    files,
    tables,
    totals.map((total) => total["#"]),
    key,
    options,
  );
  const cells = Object.fromEntries(shared.map((name): [string, [Operation, string]] => [`:${name}`, ["first", name]]));
  const [lefts, rights] = tables.map((table) => {
    const rows = suspects ? table.where({ [key[0]]: suspects }) : table;
    const groups = rows.group(key, { "#": "count", ...cells, ...sums });
    return new Map(
      groups.map((row) => [key.length === 1 ? row[key[0]] : JSON.stringify(key.map((name) => row[name])), row]),
    );
  });

  const findings: Record<Kind, Finding[]> = { duplicate: [], different: [], only_left: [], only_right: [] };
  const note = (kind: Kind, id: string, detail?: string) => void findings[kind].push({ kind, key: id, detail });
  let unmatchedRows = 0;
  for (const id of new Set([...lefts.keys(), ...rights.keys()])) {
    const a = lefts.get(id);
    const b = rights.get(id);
    const m = a?.["#"] ?? 0;
    const n = b?.["#"] ?? 0;
    if (m > 1 || n > 1) note("duplicate", id, `${m} left, ${n} right`);
    else if (!a || !b) note(a ? "only_left" : "only_right", id);
    else {
      const changed = shared.filter((name) => !isSame(a, b, name));
      if (changed.length === 0) continue;
      note(
        "different",
        id,
        changed.map((name) => `${name}: ${show(a[`:${name}`])} | ${show(b[`:${name}`])}`).join("; "),
      );
    }
    unmatchedRows += m;
  }
  pointOutSpellings(findings.only_left.slice(0, top), findings.only_right);

  const lists = Object.values(findings);
  const unshared = [...ours.filter((name) => !theirs.includes(name)), ...theirs.filter((name) => !ours.includes(name))];
  const amountTotals = amounts.map((name) => {
    const [a, b] = totals.map((total) => total[`=${name}`]);
    return [name, { left: a, right: b, difference: subtract(b, a) }];
  });
  return {
    ok: lists.every((list) => list.length === 0) && unshared.length === 0,
    left_rows: totals[0]["#"],
    right_rows: totals[1]["#"],
    matched: totals[0]["#"] - unmatchedRows,
    different: findings.different.length,
    only_left: findings.only_left.length,
    only_right: findings.only_right.length,
    duplicates: findings.duplicate.length,
    totals: Object.fromEntries(amountTotals),
    unshared_columns: unshared,
    findings: lists.flatMap((list) => list.slice(0, top)),
  };
}

/**
 * The values of the first key column whose rows may not match. A line that both files have needs no closer look,
 * unless its key is repeated. That holds if the headers are the same and each row is one line.
 */
function suspectKeys(files: Source[], tables: Rows[], counts: number[], key: string[], options: Options) {
  const lines = files.map((each) => each.lines().toArray());
  if (lines[0][0] !== lines[1][0] || lines.some(({ length }, side) => length !== counts[side] + 1)) return undefined;
  const unpaired = new Set(lines[0]).symmetricDifference(new Set(lines[1]));
  const rows: Row[] = source([lines[0][0], ...unpaired].join("\n"))
    .csv(options)
    .group([key[0]]);
  const repeated = tables.flatMap((table, side) => {
    const groups = table.group(key, { "#": "count" });
    return groups.length === counts[side] ? [] : groups.filter((group) => group["#"] > 1);
  });
  return [...rows, ...repeated].map((row): string => row[key[0]]);
}

function isSame(a: Row, b: Row, name: string): boolean {
  const x = a[`:${name}`];
  const y = b[`:${name}`];
  if (x === y || x === null || y === null || !(`=${name}` in a)) return x === y;
  return !/[1-9]/.test(subtract(a[`=${name}`], b[`=${name}`]));
}

/** A spreadsheet drops leading zeros, so a key that seems lost is often there under another spelling. */
function pointOutSpellings(lefts: Finding[], rights: Finding[]) {
  if (lefts.length === 0) return;
  const loosely = (key: string) => key.toLowerCase().replace(/\s+|\b0+\B/g, "");
  const spellings = new Map(rights.map(({ key }) => [loosely(key), key]));
  for (const finding of lefts) {
    const other = spellings.get(loosely(finding.key));
    if (other !== undefined) finding.detail = `the right has ${JSON.stringify(other)}`;
  }
}

/** `a - b` for decimal text. */
function subtract(a: string, b: string): string {
  const [x, y] = [a.split("."), b.split(".")];
  const places = Math.max(x[1]?.length ?? 0, y[1]?.length ?? 0);
  const units = ([whole, fraction = ""]: string[]) => BigInt(whole + fraction.padEnd(places, "0"));
  const difference = units(x) - units(y);
  const digits = String(difference < 0n ? -difference : difference).padStart(places + 1, "0");
  return (difference < 0n ? "-" : "") + (places > 0 ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits);
}

function show(cell: string | null): string {
  return cell === null ? "(empty)" : cell.slice(0, 80);
}
