// Checks that a release's versions, changelog entry, tag and relative links agree.
import { file, git, glob, handoff } from "clearings";

type Input = {
  version?: string;
  manifests?: string[];
  changelog?: string;
  tag?: string;
  tagged: boolean;
  docs: string[];
  top: number;
};
type Finding = { kind: "version" | "changelog" | "tag" | "link"; where: string; detail: string };
type Declared = { path: string; name?: string; version: string; private?: boolean };

const MANIFESTS = ["Cargo.toml", "package.json", "pyproject.toml"];
const CHANGELOGS = ["CHANGELOG.md", "CHANGES.md", "HISTORY.md", "NEWS.md", "changelog.md", "Changelog.md"];
/** Code and comments are matched so as to be passed over. The groups are a link, a definition and an HTML attribute. */
const LINK =
  /^[ \t>]*```[^]*?^[ \t>]*```|^ *~~~[^]*?^ *~~~|<!--[^]*?-->|``.*?``|`[^`\n]*`|\]\( *(<[^>\n]*>|(?:[^\s()]|\([^\s()]*\))+)|^ {0,3}\[[^^\]\n][^\]\n]*\]: +(\S+)|<(?:a|img|source) [^>]*?(?:href|src|srcset)="([^"]*)/gm;
/** A path with an empty part, `.`, `..` or an escape. */
const UNTIDY = /(?:^|\/)\.{0,2}(?:\/|$)|%/;

export default function (input: Input) {
  try {
    return check(input);
  } catch (error) {
    if (error instanceof SyntaxError) return handoff(error.message);
    throw error;
  }
}

function check({ version: wanted, manifests, changelog, tag, tagged, docs, top }: Input) {
  const paths =
    manifests?.flatMap((path) => (path.includes("*") ? glob(path, { skipIgnored: true }) : path)) ?? usualManifests();
  const all = paths.flatMap(declaredIn);
  // A private package.json often only holds tools, under a version that nobody keeps up.
  const declared = manifests || all.every((each) => each.private) ? all : all.filter((each) => !each.private);
  const version = wanted?.replace(/^v/, "") ?? declared[0]?.version;
  if (version === undefined) return handoff("No manifest declares a version: give `version`.", { manifests: paths });

  const versions = [...declared, ...lockedVersions(declared)];
  const links = checkLinks(glob(docs, { skipIgnored: true }));
  const findings: Finding[] = [
    ...versions
      .filter((each) => spelling(each.version) !== spelling(version))
      .map(({ path, name, version: found }): Finding => ({
        kind: "version",
        where: path,
        detail: `${name ?? "it"} is ${found}, not ${version}`,
      })),
    ...checkChangelog(changelog ?? CHANGELOGS.find((path) => file(path).exists()), version),
    ...checkTag(tag ? [tag] : tagNames(version, declared), tagged),
    ...links.broken,
  ];
  const checked = { versions: versions.length, links: links.count };
  return { ok: findings.length === 0, version, checked, total: findings.length, findings: findings.slice(0, top) };
}

/** Those at the root, with the members of a Cargo workspace. */
function usualManifests(): string[] {
  const found = MANIFESTS.filter((path) => file(path).exists());
  const { members = [], exclude = [] } = (found.includes("Cargo.toml") && file("Cargo.toml").toml().workspace) || {};
  const crates = members.length > 0 ? glob(members.map((member: string) => `${member}/Cargo.toml`)) : [];
  return [
    ...new Set([
      ...found,
      ...crates.filter((path) => !exclude.some((folder: string) => path.startsWith(`${folder}/`))),
    ]),
  ];
}

function declaredIn(path: string): Declared[] {
  const manifest = path.endsWith(".json")
    ? file(path).json()
    : /\.ya?ml$/.test(path)
      ? file(path).yaml()
      : file(path).toml();
  const table =
    manifest.package ?? manifest.project ?? manifest.tool?.poetry ?? manifest.workspace?.package ?? manifest;
  const { name, version = manifest.tool?.poetry?.version } = table;
  const inherited = version?.workspace && file("Cargo.toml").toml().workspace?.package?.version;
  const text = inherited ?? version;
  return typeof text === "string"
    ? [{ path, name, version: text, private: table.private || table.publish === false }]
    : [];
}

/** What the lockfiles at the root say of the declared packages. */
function lockedVersions(declared: Declared[]): Declared[] {
  return Object.entries({
    "Cargo.lock": "Cargo.toml",
    "uv.lock": "pyproject.toml",
    "package-lock.json": "package.json",
  }).flatMap(([path, manifest]) => {
    const names = declared.filter((each) => each.path.endsWith(manifest)).map(({ name }) => name);
    if (names.length === 0 || !file(path).exists()) return [];
    const packages: any[] = path.endsWith(".json") ? [file(path).json()] : (file(path).toml().package ?? []);
    const isOurs = ({ name, version, source }: any) =>
      names.includes(name) && version && (!source || source.editable || source.virtual);
    return packages.filter(isOurs).map(({ name, version }) => ({ path, name, version }));
  });
}

/** Python writes `1.0.0-rc.1` as `1.0.0rc1`. */
function spelling(version: string): string {
  return version.replace(/[-.]?(a|b|rc)(?:lpha|eta)?\.?(\d+)$/, "$1$2");
}

function checkChangelog(path: string | undefined, version: string): Finding[] {
  const fault = (detail: string): Finding[] => [{ kind: "changelog", where: path ?? CHANGELOGS[0], detail }];
  if (path === undefined) return fault("there is no changelog");
  // A heading with a version starts with `#`, or has a rule below it.
  const heading = /^(#+ (?:\S+ )?\S*\d\.\d.*|.*\d\.\d.*\n[=-]{3,})$/m;
  const pieces = file(path).text().replaceAll("\r\n", "\n").split(heading);
  const versionAt = (index: number) => /\d+(?:\.\d+)+(?:-?[A-Za-z][\w.]*)?(?:\+[\w.]+)?/.exec(pieces[index])![0];
  for (let index = 1; index < pieces.length; index += 2) {
    if (spelling(versionAt(index)) !== spelling(version)) continue;
    if (/unreleased/i.test(pieces[index])) return fault(`${version} is still marked as unreleased`);
    if (!/^[ \t]*[^\s#[]/m.test(pieces[index + 1])) return fault(`the entry for ${version} is empty`);
    const isOldestFirst =
      index === pieces.length - 2 && versionAt(1).localeCompare(version, "en", { numeric: true }) < 0;
    return index === 1 || isOldestFirst ? [] : fault(`the newest entry is ${versionAt(1)}, not ${version}`);
  }
  return fault(`there is no entry for ${version}`);
}

function tagNames(version: string, declared: Declared[]): string[] {
  const prefixes = declared.flatMap(({ name }) => (name ? [`${name}-v`, `${name}@`] : []));
  return ["v", "", ...prefixes].map((prefix) => prefix + version);
}

function checkTag(names: string[], mustExist: boolean): Finding[] {
  const tag = git.tags().find(({ name }) => names.includes(name));
  if (!tag) return mustExist ? [{ kind: "tag", where: names[0], detail: "there is no such tag" }] : [];
  const fault = (detail: string): Finding[] => [{ kind: "tag", where: tag.name, detail }];
  if (tag.commit !== git.log({ limit: 1 })[0]?.id) return fault("it points at another commit than HEAD");
  // All else was read from the working tree, so the tag must hold the same.
  const edited = git.changes("HEAD").find(({ status }) => status !== "added");
  return edited ? fault(`${edited.path} has changes that the tag lacks`) : [];
}

function checkLinks(pages: string[]): { count: number; broken: Finding[] } {
  const present = new Map(pages.map((page) => [page, true]));
  const broken: Finding[] = [];
  let count = 0;
  for (const page of pages) {
    const text = file(page).text();
    const folder = page.slice(0, page.lastIndexOf("/") + 1);
    // `replace` visits the matches without making an array of each.
    text.replace(LINK, (_, inline, defined, attribute, index) => {
      const link: string | undefined = inline ?? defined ?? attribute;
      if (!link || /^<?(?:[a-z][a-z\d+.-]*:|\/\/|#)/i.test(link)) return "";
      const target = resolve(folder, link.replace(/^<|>$|[#?].*/g, ""));
      if (target === undefined) return "";
      count += 1;
      if (!present.has(target)) present.set(target, file(target).exists());
      if (present.get(target)) return "";
      const line = text.slice(0, index).split("\n").length;
      broken.push({ kind: "link", where: `${page}:${line}`, detail: `${link} leads nowhere` });
      return "";
    });
  }
  return { count, broken };
}

/** The path that a link names. One that climbs out of the project, as `../../issues` does, is the forge's own. */
function resolve(folder: string, link: string): string | undefined {
  if (!UNTIDY.test(folder + link)) return folder + link;
  const decoded = link.includes("%") ? link.replace(/(?:%[\da-f]{2})+/gi, decodeURIComponent) : link;
  const parts: string[] = [];
  for (const part of (link.startsWith("/") ? decoded : folder + decoded).split("/")) {
    if (part === ".." && parts.pop() === undefined) return undefined;
    if (part !== ".." && part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/") || ".";
}
