// Lists the packages that changed in lockfiles since a revision.
import { diff, file, git, glob, handoff, type Source } from "clearings";

type Input = { path?: string; rev: string; top: number };
/** `origin` is what else pins the code: a checksum, an address or a commit. */
type Package = { name: string; version: string; origin: string };
type Kind = "added" | "removed" | "upgraded" | "downgraded" | "changed" | "repinned";
type Change = { file: string; name: string; kind: Kind; from: string[]; to: string[]; major?: true };
/** A lockfile's entries by a key of their own, and how to read one. */
type Lock = {
  entries: Record<string, any>;
  nameOf: (key: string) => string;
  read: (key: string, entry: any) => Package;
};

const READERS: Record<string, (lockfile: Source) => Lock> = {
  "Cargo.lock": tomlLock,
  "uv.lock": tomlLock,
  "package-lock.json": npmLock,
  "npm-shrinkwrap.json": npmLock,
  "pnpm-lock.yaml": pnpmLock,
};

/** A change to one of these must not pass for no change. */
const OTHERS =
  /(?:^|\/)(?:(?:yarn|bun|deno|poetry|pdm|Pipfile|Gemfile|composer|mix|pubspec|flake)\.lockb?|go\.sum|packages\.lock\.json|gradle\.lockfile)$/;

export default function ({ path, rev, top }: Input) {
  const readerOf = (lockfile: string) => READERS[lockfile.split("/").at(-1)!];
  const changed = path ? [path] : git.changes(rev).map((change) => change.path);
  const files = changed.filter(readerOf);
  const unread = changed.filter((each) => OTHERS.test(each));
  if (files.length === 0 && unread.length > 0) {
    return handoff("The lockfiles to compare are not of a known kind.", { unread, known: Object.keys(READERS) });
  }
  if (files.length === 0 && (path || glob(`**/{${Object.keys(READERS)}}`, { skipIgnored: true }).length === 0)) {
    return handoff("There is no lockfile of a known kind that git sees.", { path, known: Object.keys(READERS) });
  }

  let changes: Change[];
  try {
    changes = files.flatMap((lockfile) => {
      const versions = [git.file(rev, lockfile), file(lockfile)];
      const [before, after] = versions.map((each) => (each.exists() ? readerOf(lockfile)(each) : undefined));
      if (!before && !after) throw new SyntaxError(`${lockfile} is neither here nor in ${rev}.`);
      return compare(lockfile, before, after);
    });
  } catch (error) {
    if (error instanceof SyntaxError) return handoff(error.message);
    throw error;
  }

  const counts: Partial<Record<Kind, number>> = {};
  for (const { kind } of changes) counts[kind] = (counts[kind] ?? 0) + 1;
  const risky = ({ kind, major }: Change) => Number(major || kind === "downgraded" || kind === "repinned");
  const shown = changes.sort((a, b) => risky(b) - risky(a)).slice(0, top);
  return { total: changes.length, counts, changes: shown, unread: unread.length > 0 ? unread : undefined };
}

function compare(lockfile: string, before?: Lock, after?: Lock): Change[] {
  // `diff` finds the few entries that differ, so that JavaScript reads only the packages of those names.
  const { nameOf } = (after ?? before)!;
  const keys = diff(before?.entries ?? {}, after?.entries ?? {}).map(({ path }) => path.split("/")[1]);
  const names = new Set(keys.map((key) => nameOf(key.replaceAll("~1", "/").replaceAll("~0", "~"))));
  const [old, current] = [before, after].map((lock) => {
    const wanted = lock ? Object.keys(lock.entries).filter((key) => names.has(nameOf(key))) : [];
    return Map.groupBy(
      wanted.map((key) => lock!.read(key, lock!.entries[key])),
      ({ name }) => name,
    );
  });

  return [...new Set([...old.keys(), ...current.keys()])].sort().flatMap((name): Change[] => {
    const [was, is] = [old.get(name) ?? [], current.get(name) ?? []];
    const [from, to] = [was, is].map((list) => [...new Set(list.map(({ version }) => version))].sort(byVersion));
    const gone = from.filter((version) => !to.includes(version));
    const come = to.filter((version) => !from.includes(version));
    const change = { file: lockfile, name, kind: "changed" as Kind, from, to };
    if (is.some((each) => isRepinned(each, was))) return [{ ...change, kind: "repinned" }];
    if (gone.length + come.length === 0) return [];
    if (from.length === 0 || to.length === 0) return [{ ...change, kind: to.length > 0 ? "added" : "removed" }];
    if (gone.length !== 1 || come.length !== 1) return [change];
    const kind = byVersion(gone[0], come[0]) < 0 ? "upgraded" : "downgraded";
    return [{ ...change, kind, major: series(gone[0]) !== series(come[0]) || undefined }];
  });
}

/** Whether a version that was already there now stands for other code. */
function isRepinned({ version, origin }: Package, before: Package[]): boolean {
  const origins = before.filter((each) => each.version === version && each.origin).map((each) => each.origin);
  return origin !== "" && origins.length > 0 && !origins.includes(origin);
}

function tomlLock(lockfile: Source): Lock {
  const packages = lockfile.toml().package;
  if (!Array.isArray(packages)) throw new SyntaxError("The lockfile lists no packages.");
  const entries: Lock["entries"] = Object.create(null);
  for (const [name, alike] of Map.groupBy(packages, (entry) => entry.name)) {
    alike.forEach((entry, index) => (entries[`${name} ${index}`] = entry));
  }
  return {
    entries,
    nameOf: (key) => key.slice(0, key.indexOf(" ")),
    read: (_, { name, version = "(dynamic)", source, checksum, sdist }) => {
      return { name, version, origin: JSON.stringify([source, checksum ?? sdist?.hash]) };
    },
  };
}

function npmLock(lockfile: Source): Lock {
  const { lockfileVersion, packages, dependencies } = lockfile.json();
  if (!lockfileVersion) throw new SyntaxError("The lockfile has no `lockfileVersion`.");
  const entries = packages ?? Object.fromEntries(nested(dependencies, ""));
  delete entries[""]; // The project itself.
  const nameOf = (key: string) => key.split("node_modules/").at(-1)!;
  return {
    entries,
    nameOf,
    read: (key, { version = "(link)", integrity, resolved = "" }) => {
      return { name: nameOf(key), version, origin: integrity ?? resolved };
    },
  };
}

/** Gives npm's first format the keys of its later ones. */
function nested(dependencies: Record<string, any> = {}, parent: string): [string, any][] {
  return Object.entries(dependencies).flatMap(([name, entry]) => {
    const key = `${parent}node_modules/${name}`;
    return [[key, entry], ...nested(entry.dependencies, `${key}/`)];
  });
}

function pnpmLock(lockfile: Source): Lock {
  // An earlier document, if there is one, locks pnpm itself.
  const { lockfileVersion, packages = {} } = lockfile.yaml({ all: true }).at(-1) ?? {};
  if (!(parseFloat(lockfileVersion) >= 6)) throw new SyntaxError("The lockfile is not from pnpm 8 or later.");
  // A key is `name@version`. Format 6 puts a slash before it and the peers after it.
  const parts = (key: string) => /^\/?(.[^@]*)@?([^(]*)/.exec(key)!;
  return {
    entries: packages,
    nameOf: (key) => parts(key)[1],
    read: (key, { version = parts(key)[2], resolution }) => {
      return { name: parts(key)[1], version, origin: resolution?.integrity ?? JSON.stringify(resolution ?? {}) };
    },
  };
}

/** Orders by the numbers, then puts a pre-release before its release and a post-release after it. */
function byVersion(a: string, b: string): number {
  const [x, y] = [a, b].map((version) => /^([\d.]*\d)?([^+]*)/.exec(version)!);
  const stage = (suffix: string) => (suffix === "" ? 0 : suffix.includes("post") ? 1 : -1);
  const padded = (text = "") => text.replace(/\d+/g, (digits) => digits.padStart(20, "0"));
  const order = (p?: string, q?: string) => Number(padded(p) > padded(q)) - Number(padded(p) < padded(q));
  return order(x[1], y[1]) || stage(x[2]) - stage(y[2]) || order(a, b);
}

/** The part of a version that compatible releases share: up to its first number that is not zero. */
function series(version: string): string | undefined {
  return /^(?:0\.)*\d+/.exec(version)?.[0];
}
