// Finds the changes to an OpenAPI 3 description that break its clients. What no rule here covers is handed off.
import { diff, file, git, handoff, type Source } from "clearings";

type Input = { path?: string; baseline?: string; rev: string; top: number };
type Change = { operation: string; at: string; change: string };
/** Clients break when a request may hold less than before, or a response more. */
type Direction = "request" | "response";
type Node = Record<string, any>;

const USUAL_PLACES = ["openapi.yaml", "openapi.yml", "openapi.json"];
const METHODS = ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];
const PROSE = /^(?:description|summary|title|examples?|externalDocs|deprecated|tags|\$comment|x-.*)$/;
const REFERENCE = /"\$ref":"[^"]*/g;
const UPPER_BOUNDS = ["maximum", "maxLength", "maxItems", "maxProperties"];
const LOWER_BOUNDS = ["minimum", "minLength", "minItems", "minProperties"];
const COMPOSITIONS = ["allOf", "anyOf", "oneOf"];
const SHAPES = ["enum", "properties", "items", ...COMPOSITIONS];
const SCHEMA_RULES = ["type", "nullable", "required", "additionalProperties"].concat(SHAPES, UPPER_BOUNDS, LOWER_BOUNDS);
/** What generators put beside a wrapped reference, since OpenAPI 3.0 allows nothing beside a bare one. */
const REMARKS = ["nullable", "readOnly", "writeOnly", "default"];

export default function ({ path = USUAL_PLACES.find((each) => file(each).exists()), baseline, rev, top }: Input) {
  if (path === undefined) return handoff("No description was found: give `path`.", { tried: USUAL_PLACES });
  const parse = (source: Source, name: string) => (name.endsWith(".json") ? source.json() : source.yaml());
  try {
    const before = baseline === undefined ? parse(git.file(rev, path), path) : parse(file(baseline), baseline);
    const after = parse(file(path), path);
    if (![before, after].every((api) => /^3\./.test(api?.openapi) && api.paths)) {
      return handoff("Both versions must be OpenAPI 3 descriptions with paths.", { path });
    }
    const { breaking, doubtful, operations, added } = new Comparison(before, after).run();
    const verdict = { operations, added, total: breaking.length, breaking: breaking.slice(0, top) };
    if (doubtful.length === 0) return { ok: breaking.length === 0, ...verdict };
    return handoff("Some changes need judgement.", {
      ...verdict,
      doubtful_total: doubtful.length,
      doubtful: doubtful.slice(0, top),
    });
  } catch (error) {
    if (error instanceof SyntaxError) return handoff(error.message, { path });
    throw error;
  }
}

class Comparison {
  breaking: Change[] = [];
  doubtful: Change[] = [];
  operation = "";
  /** The pairs of references that this operation has met, which ends cycles. */
  visited = new Set<string>();
  /** The references whose target changed, or holds one that did. Each path and component has one. */
  changed = new Set<string>();
  /** For each reference in the new version, those of the parts that hold it. */
  users = new Map<string, string[]>();
  before: Node;
  after: Node;

  constructor(before: Node, after: Node) {
    [this.before, this.after] = [before, after];
    const { changed, users } = this;
    const touched = new Set<string>();
    for (const { path } of diff(before, after)) {
      for (let at = `#${path}`; at !== "#" && !touched.has(at); at = at.slice(0, at.lastIndexOf("/"))) touched.add(at);
    }
    const parts = partsOf(after);
    parts.forEach((part, name) => {
      if (touched.has(name)) changed.add(name);
      references(part).forEach((ref) => {
        if (users.has(ref)) return users.get(ref)!.push(name);
        users.set(ref, [name]);
        if (parts.has(ref)) return;
        if (!ref.startsWith("#/")) throw new SyntaxError(`${ref} is outside the file. Bundle the description first.`);
        if (lookUp(after, ref) === undefined) throw new SyntaxError(`${ref} leads nowhere.`);
        parts.set(ref, lookUp(after, ref));
        if (differs(lookUp(before, ref), parts.get(ref))) changed.add(ref);
      });
    });
    for (const ref of changed) users.get(ref)?.forEach((user) => changed.add(user));
  }

  run() {
    const { before, after } = this;
    const [affected, untouched] = this.affectedPaths();
    const [old, current] = [operationsOf(before, affected), operationsOf(after, affected)];
    this.operation = "(all)";
    this.others(before, after, "", ["openapi", "info", "paths", "components", "security"]);
    for (const [name, scheme] of Object.entries<Node>(before.components?.securitySchemes ?? {})) {
      this.others(scheme, after.components?.securitySchemes?.[name] ?? {}, `security scheme ${name}`, []);
    }
    this.compareSubtypes();
    old.forEach((was, id) => {
      const is = current.get(id);
      this.operation = was.name;
      if (!is) this.breaks("", "the operation was removed");
      else if (!this.isSame(was, is)) this.compareOperation(was, is);
    });
    const added = [...current.keys()].filter((id) => !old.has(id)).length;
    return { breaking: this.breaking, doubtful: this.doubtful, operations: current.size + untouched, added };
  }

  /** The paths that a change may reach, and how many operations the others have. */
  affectedPaths(): [Set<string>, number] {
    const { before, after, changed } = this;
    const affected = new Set<string>();
    const isEverywhere = differs(before.security, after.security);
    let untouched = 0;
    namesIn(before.paths, after.paths).forEach((path) => {
      const item = after.paths[path];
      if (isEverywhere || !item || changed.has(`#/paths/${escaped(path)}`)) affected.add(path);
      else untouched += methodsOf(resolve(after, item)).length;
    });
    return [affected, untouched];
  }

  /** A discriminator lets a schema stand in for the one that it extends, though nothing refers to it. */
  compareSubtypes() {
    const { before, after } = this;
    /** A subtype without what it extends, which is compared where it is used. */
    const ownParts = (api: Node, name: string) => {
      const schema = api.components?.schemas?.[name];
      const allOf = schema?.allOf?.filter((part: Node) => !resolve(api, part).discriminator);
      return allOf?.length < schema?.allOf?.length ? { ...schema, allOf } : undefined;
    };
    const schemas: Node = before.components?.schemas ?? {};
    for (const name of Object.keys(schemas).filter((name) => schemas[name]?.allOf)) {
      const was = ownParts(before, name);
      if (!was || this.users.has(`#/components/schemas/${escaped(name)}`)) continue;
      const is = ownParts(after, name);
      if (!is) this.doubt(`subtype ${name}`, "removed");
      else
        for (const direction of ["request", "response"] as const)
          this.asDoubts(() => this.compareSchema(was, is, `${direction} subtype ${name}`, direction));
    }
  }

  compareOperation(was: Node, is: Node) {
    this.visited.clear();
    const [old, current] = [parametersOf(this.before, was), parametersOf(this.after, is)];
    for (const [id, parameter] of current) {
      this.compareInput(old.get(id), parameter, `${parameter.in} parameter ${parameter.name}`);
    }
    for (const [id, { in: place, name }] of old)
      if (!current.has(id)) this.doubt(`${place} parameter ${name}`, "removed");

    const [a, b] = [was.definition, is.definition];
    if (b.requestBody)
      this.compareInput(resolve(this.before, a.requestBody), resolve(this.after, b.requestBody), "request");
    else if (a.requestBody) this.doubt("request", "the body was removed");

    for (const status of namesIn(a.responses, b.responses)) {
      const [x, y] = [resolve(this.before, a.responses?.[status]), resolve(this.after, b.responses?.[status])];
      const at = `response ${status}`;
      if (x && y) {
        this.compareContent(x.content, y.content, at, "response");
        const headers = new Map(Object.entries<Node>(y.headers ?? {}).map(([name, each]) => [name.toLowerCase(), each]));
        for (const name of namesIn(x.headers)) {
          const old = resolve(this.before, x.headers[name]);
          const current = resolve(this.after, headers.get(name.toLowerCase()));
          if (!current || (old.required && !current.required))
            this.breaks(`${at} header ${name}`, "no longer promised");
          else this.compareSchema(old.schema, current.schema, `${at} header ${name}`, "response");
        }
      } else if (/^[23]/.test(status)) this.note(x !== undefined, at, x ? "removed" : "added");
    }

    // Any one requirement admits a client, and an empty list admits all.
    const [had, has] = [was.security, is.security].map((list): Node[] => (list?.length ? list : [{}]));
    const admits = (held: Node, needed: Node) =>
      Object.keys(needed).every(
        (scheme) => held[scheme] && needed[scheme].every((scope: string) => held[scheme].includes(scope)),
      );
    if (!had.every((held) => has.some((needed) => admits(held, needed))))
      this.breaks("security", "needs other credentials");
    this.others({ ...a, servers: was.servers }, { ...b, servers: is.servers }, "", [
      "parameters",
      "requestBody",
      "responses",
      "security",
    ]);
  }

  /** A parameter or a request's body. */
  compareInput(was: Node | undefined, is: Node, at: string) {
    if (is.required && !was?.required) this.breaks(at, was ? "became required" : "added as required");
    if (!was) return;
    this.compareSchema(was.schema, is.schema, at, "request");
    this.compareContent(was.content, is.content, at, "request");
    this.others(was, is, at, ["name", "in", "required", "schema", "content"]);
  }

  compareContent(was: Node = {}, is: Node = {}, at: string, direction: Direction) {
    if (!was || !is) throw new SyntaxError(`${this.operation} has an empty \`content\` in its ${at}.`);
    for (const type of Object.keys(was)) {
      if (!is[type]) this.breaks(at, `${type} was removed`);
      else {
        this.compareSchema(was[type].schema, is[type].schema, `${at} body`, direction);
        this.others(was[type], is[type], at, ["schema"]);
      }
    }
  }

  compareSchema(given: Node = {}, taken: Node = {}, at: string, direction: Direction) {
    if (this.isSame(given, taken)) return;
    [given, taken] = [unwrapped(given), unwrapped(taken)];
    if (given.$ref || taken.$ref) {
      const visit = toText([direction, given, taken]);
      if (this.visited.has(visit)) return;
      this.visited.add(visit);
    }
    const [was, is] = [resolve(this.before, given), resolve(this.after, taken)];
    if (typeof was !== "object" || typeof is !== "object") return this.doubt(at, "the schema changed");
    if (COMPOSITIONS.some((keyword) => was[keyword]?.length !== is[keyword]?.length)) {
      return this.doubt(at, "the schema is composed differently");
    }
    // `wide` must take in all that `narrow` allows.
    const [narrow, wide] = direction === "request" ? [was, is] : [is, was];
    const changed = (keyword: string) =>
      `${keyword} changed from ${was[keyword] ?? "none"} to ${is[keyword] ?? "none"}`;

    const fits = (type: string) =>
      typesOf(wide).includes(type) || (type === "integer" && typesOf(wide).includes("number"));
    if (wide.type && !typesOf(narrow).every(fits)) {
      return this.breaks(at, `type changed from ${typesOf(was).join(" or ")} to ${typesOf(is).join(" or ")}`);
    }
    if (!wide.type && narrow.nullable && !wide.nullable && SHAPES.some((keyword) => wide[keyword])) {
      this.breaks(at, direction === "request" ? "no longer accepts null" : "may now be null");
    }
    if (wide.enum) {
      const beyond = narrow.enum?.filter((value: unknown) =>
        wide.enum.every((other: unknown) => differs(value, other)),
      ) ?? ["any other value"];
      if (beyond.length > 0 && direction === "request")
        this.breaks(at, `no longer accepts ${beyond.map(String).join(", ")}`);
      else if (beyond.length > 0) this.doubt(at, `may now be ${beyond.map(String).join(", ")}`);
    }
    const exceeded = [
      ...UPPER_BOUNDS.filter((bound) => (narrow[bound] ?? Infinity) > (wide[bound] ?? Infinity)),
      ...LOWER_BOUNDS.filter((bound) => (narrow[bound] ?? -Infinity) < (wide[bound] ?? -Infinity)),
    ];
    for (const bound of exceeded) this.note(direction === "request", at, changed(bound));

    this.compareProperties(was, is, at, direction);
    this.compareSchema(was.items, is.items, `${at}[]`, direction);
    for (const keyword of COMPOSITIONS) {
      const compareBranches = () =>
        was[keyword]?.forEach((branch: Node, index: number) =>
          this.compareSchema(branch, is[keyword][index], at, direction),
        );
      // A branch can lose what a sibling gains, so a fault within one is only a doubt.
      if (was[keyword]?.length > 1) this.asDoubts(compareBranches);
      else compareBranches();
    }
    this.others(was, is, at, SCHEMA_RULES);
  }

  compareProperties(was: Node, is: Node, at: string, direction: Direction) {
    const [old, current] = [was.properties ?? {}, is.properties ?? {}];
    const hidden = direction === "request" ? "readOnly" : "writeOnly";
    const [needed, needs] = [was.required ?? [], is.required ?? []];
    if (!Array.isArray(needed) || !Array.isArray(needs)) return this.doubt(at, "`required` is not a list");
    for (const name of new Set<string>([...namesIn(old, current), ...needed, ...needs])) {
      const [given, taken] = [own(old, name), own(current, name)];
      const [wasRequired, isRequired] = [needed.includes(name), needs.includes(name)];
      if (wasRequired === isRequired && this.isSame(given, taken)) continue;
      const versions = [resolve(this.before, given), resolve(this.after, taken)].filter(Boolean);
      if (versions.length > 0 && versions.every((version) => version[hidden])) continue;
      const where = `${at}.${name}`;
      if (given !== undefined && taken === undefined) {
        this.note(direction === "response" || is.additionalProperties === false, where, "removed");
        continue;
      }
      if (direction === "request" && isRequired && !wasRequired)
        this.breaks(where, given === undefined ? "added as required" : "became required");
      if (direction === "response" && wasRequired && !isRequired) this.breaks(where, "no longer required");
      if (given !== undefined) this.compareSchema(given, taken, where, direction);
    }
    const [x, y] = [was.additionalProperties ?? true, is.additionalProperties ?? true];
    if (direction === "request" && y === false && x !== false) this.breaks(at, "no longer accepts other properties");
    else if (x !== false && y !== false)
      this.compareSchema(x === true ? {} : x, y === true ? {} : y, `${at}.*`, direction);
  }

  /** Doubts every change that is neither prose nor among the `handled` keys. */
  others(was: Node, is: Node, at: string, handled: string[]) {
    for (const key of namesIn(was, is)) {
      if (!handled.includes(key) && !PROSE.test(key) && !this.isSame(was[key], is[key]))
        this.doubt(at, `${key} changed`);
    }
  }

  isSame(was: unknown, is: unknown): boolean {
    if (differs(was, is)) return false;
    return typeof is !== "object" || !references(is).some((ref) => this.changed.has(ref));
  }

  asDoubts(compare: () => void) {
    const sure = this.breaking.length;
    compare();
    this.doubtful.push(...this.breaking.splice(sure));
  }

  breaks(at: string, change: string) {
    this.note(true, at, change);
  }

  doubt(at: string, change: string) {
    this.note(false, at, change);
  }

  note(isSure: boolean, at: string, change: string) {
    (isSure ? this.breaking : this.doubtful).push({ operation: this.operation, at, change });
  }
}

/** By method and route. The name of a path parameter never reaches the server, so it is no part of the route. */
function operationsOf(api: Node, paths: Set<string>): Map<string, Node> {
  const operations = new Map<string, Node>();
  paths.forEach((path) => {
    const item = resolve(api, api.paths[path]);
    const route = path.replace(/\{[^}]*\}/g, "{}");
    methodsOf(item).forEach((method) => {
      const definition = item[method];
      const { security = api.security, servers = item.servers } = definition;
      const name = `${method.toUpperCase()} ${path}`;
      const id = `${method} ${route}`;
      operations.set(operations.has(id) ? name : id, { name, definition, shared: item.parameters, security, servers });
    });
  });
  return operations;
}

function methodsOf(item: Node | undefined): string[] {
  return Object.keys(item ?? {}).filter((name) => METHODS.includes(name));
}

function parametersOf(api: Node, { name: route, definition, shared }: Node): Map<string, Node> {
  const parameters = [...(shared ?? []), ...(definition.parameters ?? [])].map((each) => resolve(api, each));
  const identity = ({ in: place, name }: Node) =>
    place === "path" ? route.split(`{${name}}`)[0].split("{").length : place === "header" ? name.toLowerCase() : name;
  return new Map(parameters.map((parameter) => [`${parameter.in} ${identity(parameter)}`, parameter]));
}

/** A description in parts, by reference: each path, each component, and each other key at the top. */
function partsOf({ paths, components = {}, ...others }: Node): Map<string, unknown> {
  const parts = new Map<string, unknown>();
  const add = (place: string, table: Node) =>
    Object.keys(table ?? {}).forEach((name) => parts.set(`${place}/${escaped(name)}`, table[name]));
  add("#", others);
  add("#/paths", paths);
  for (const kind in components) add(`#/components/${kind}`, components[kind]);
  return parts;
}

function references(value: unknown): string[] {
  return toText(value).match(REFERENCE)?.map((found) => found.slice(8)) ?? [];
}

function toText(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    // A bound such as 2^63 - 1 is read as a `bigint`. A replacer is slow, so it is the second try.
    return JSON.stringify(value, (_, each) => (typeof each === "bigint" ? String(each) : each));
  }
}

function escaped(name: string): string {
  return name.replaceAll("~", "~0").replaceAll("/", "~1");
}

function lookUp(api: Node, ref: string): any {
  const pointer = ref.includes("%") ? decodeURIComponent(ref) : ref;
  let steps = pointer.split("/").slice(1);
  if (pointer.includes("~")) steps = steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  return steps.reduce((node, step) => node?.[step], api);
}

/** Follows references, keeping the keys that stand beside them. */
function resolve(api: Node, node: any): any {
  for (let hops = 0; typeof node?.$ref === "string"; hops++) {
    const { $ref, ...beside } = node;
    const target = $ref.startsWith("#/") ? lookUp(api, $ref) : undefined;
    if (target === undefined || hops === 20) throw new SyntaxError(`${$ref} leads nowhere in the file.`);
    node = typeof target === "object" ? { ...target, ...beside } : target;
  }
  return node;
}

/** Takes `allOf: [X]` for X, and `anyOf: [X, {type: "null"}]` for a nullable X. */
function unwrapped(schema: Node): Node {
  const keyword = COMPOSITIONS.find((each) => schema?.[each]);
  if (!keyword) return schema;
  const { [keyword]: branches, ...beside } = schema;
  const kept = branches.filter((branch: Node) => keyword === "allOf" || branch.type !== "null");
  const isRemark = (key: string) => PROSE.test(key) || REMARKS.includes(key);
  if (kept.length !== 1 || typeof kept[0] !== "object" || !Object.keys(beside).every(isRemark)) return schema;
  return { ...kept[0], ...beside, ...(branches.length > 1 && { nullable: true }) };
}

function own(table: Node, name: string): any {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

function typesOf({ type = "any", nullable }: Node): string[] {
  return [type, nullable ? "null" : []].flat();
}

function namesIn(a: Node = {}, b: Node = {}): Set<string> {
  return new Set([...Object.keys(a), ...Object.keys(b)]);
}

function differs(a: unknown, b: unknown): boolean {
  return a !== b && diff(a, b).length > 0;
}
