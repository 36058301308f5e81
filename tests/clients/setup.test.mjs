// `setup` among other people's configuration, and what `doctor` makes of it.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { BINARY, fromWindows, sandbox } from "../support/sandbox.mjs";

const PLUGIN = new URL("../../plugin/clearings/", import.meta.url);

/** A sandbox with these files in its home, and no client of the machine's on its PATH. */
function home(t, files = {}) {
  const box = sandbox(t);
  box.env.PATH = join(box.root, "bin");
  const at = (path) => join(box.home, path);
  for (const [path, text] of Object.entries(files)) box.write(at(path), text);
  const read = (path) => fs.readFileSync(at(path), "utf8");
  const everything = () =>
    Object.fromEntries(fs.readdirSync(box.home, { recursive: true }).map((path) => [path, fs.statSync(at(path)).isFile() && read(path)]));
  const doctor = async (status, name) => (await box.json(status, ["doctor"])).checks.find((check) => check.name === name);
  return { ...box, at, read, everything, doctor };
}

const pretty = (value) => `${JSON.stringify(value, null, 2)}\n`;
const theirHook = { hooks: [{ type: "command", command: "their-tool hook" }] };

const OTHER_PEOPLE = {
  ".claude.json": pretty({ numStartups: 3, mcpServers: {}, projects: {} }).replace("3", "12345678901234567890"),
  ".claude/settings.json": `{\n\t// Mine.\n\t"hooks": {\n\t\t"UserPromptSubmit": [\n\t\t\t${JSON.stringify(theirHook)} // Theirs.\n\t\t]\n\t},\n\t"model": "x"\n}\n`,
  ".claude/skills/other/SKILL.md": "Theirs.",
  ".codex/config.toml": `# Mine.\nmodel = 'x'  # Why.\n\n[mcp_servers.other]\ncommand = "other"\n\n[tui]\ntheme = "y"\n# The end.\n`,
  ".codex/hooks.json": pretty({ hooks: { SessionStart: [theirHook], Stop: [] } }),
};

for (const [kind, save] of Object.entries({
  "as they are": (text) => text,
  "with CRLF and a byte-order mark": fromWindows,
  "with no final newline": (text) => text.trimEnd(),
})) {
  test(`setup is safe to repeat, and removal leaves other people's files ${kind}`, async (t) => {
    const box = home(t, Object.fromEntries(Object.entries(OTHER_PEOPLE).map(([path, text]) => [path, save(text)])));
    const before = box.everything();
    const { clients } = await box.json(0, ["setup"]);
    assert.deepEqual(clients.map(({ client, changes }) => [client, changes.length]), [["claude", 5], ["codex", 5]]);
    assert.match(clients[0].left_to_you.join(), /approve each tool.*ignores all of .*settings\.json/);
    assert.match(clients[1].left_to_you.join(), /\/hooks/);
    assert.match(box.read(".claude/settings.json"), /\/\/ Mine\..*their-tool hook.*\/\/ Theirs\..*clearings hook/s);

    const after = box.everything();
    assert.deepEqual((await box.json(0, ["setup"])).clients.flatMap(({ changes }) => changes), []);
    assert.deepEqual(box.everything(), after);
    await box.json(0, ["setup", "--remove"]);
    assert.deepEqual(box.everything(), before);
  });
}

test("setup writes what the plugin ships, and removal leaves a fresh home empty", async (t) => {
  const box = home(t);
  assert.match((await box.json(2, ["setup"])).error.message, /Neither/);
  assert.equal((await box.doctor(0, "claude")).detail, "not found");
  for (const client of ["claude", "codex"]) {
    await box.json(0, ["setup", client]);
    assert.match((await box.doctor(0, client)).detail, /^wired up to/);
  }
  const shipped = (path) => fs.readFileSync(new URL(path, PLUGIN), "utf8");
  for (const path of [".claude/settings.json", ".codex/hooks.json"]) {
    assert.deepEqual(JSON.parse(box.read(path).replaceAll(fs.realpathSync(BINARY), "clearings")), JSON.parse(shipped("hooks/hooks.json")));
  }
  for (const skill of fs.readdirSync(new URL("skills", PLUGIN))) {
    for (const folder of [".claude", ".agents"]) assert.equal(box.read(`${folder}/skills/${skill}/SKILL.md`), shipped(`skills/${skill}/SKILL.md`));
  }
  assert.deepEqual(JSON.parse(box.read(".codex/config.toml").match(/env_vars = (.*)/)[1]), JSON.parse(shipped(".mcp.json")).mcpServers.clearings.env_vars);
  assert.equal(`clearings ${JSON.parse(shipped(".claude-plugin/plugin.json")).version}\n`, (await box.run(["--version"])).stdout);
  await box.json(0, ["setup", "--remove"]);
  assert.deepEqual(box.everything(), {});
});

test("a file that cannot be parsed, or another server of our name, is refused before anything is written", async (t) => {
  for (const [path, text, cause] of [
    [".codex/config.toml", "model = ", /config\.toml/],
    [".codex/hooks.json", '{"hooks": {', /hooks\.json.*line 1/],
    [".claude/settings.json", '{"hooks": []}', /`hooks` is not an object/],
    [".claude.json", "[]", /not a JSON object/],
    [".claude.json", '{"mcpServers": {"clearings": {"command": "else"}}}', /already has a server/],
    [".claude.json", '{"mcpServers": {"clearings": {"command": "docker", "args": ["run", "clearings", "mcp"]}}}', /already has a server/],
    [".codex/config.toml", '[mcp_servers.clearings]\ncommand = "ssh"\nargs = ["box", "clearings", "mcp"]\n', /already has a server/],
  ]) {
    const box = home(t, { ...OTHER_PEOPLE, [path]: text });
    const before = box.everything();
    assert.match((await box.json(2, ["setup"])).error.message, cause);
    assert.deepEqual(box.everything(), before);
  }
});

test("links, permissions, an edited skill and what was added since all survive", async (t) => {
  const box = home(t, { "dotfiles/settings.json": "{}\n", ".claude/keep": "" });
  fs.chmodSync(box.at("dotfiles/settings.json"), 0o640);
  fs.symlinkSync(box.at("dotfiles/settings.json"), box.at(".claude/settings.json"));
  await box.json(0, ["setup"]);
  assert.ok(fs.lstatSync(box.at(".claude/settings.json")).isSymbolicLink());
  assert.equal(fs.statSync(box.at("dotfiles/settings.json")).mode & 0o777, 0o640);

  const settings = JSON.parse(box.read("dotfiles/settings.json"));
  settings.hooks.SessionStart[0].hooks.push(...theirHook.hooks);
  box.write(box.at("dotfiles/settings.json"), pretty(settings));
  const skill = box.write(box.at(".claude/skills/clearings-manage-routines/SKILL.md"), "My own words.");
  await box.json(0, ["setup", "--remove"]);
  assert.deepEqual(JSON.parse(box.read(".claude/settings.json")), { hooks: { SessionStart: [theirHook] } });
  assert.equal(fs.readFileSync(skill, "utf8"), "My own words.");
});

test("clients may share their skills through a link, and a hook stays under each of its matchers", async (t) => {
  const group = (matcher) => ({ matcher, hooks: [{ type: "command", command: "clearings hook" }] });
  const settings = pretty({ hooks: { SessionStart: ["compact", "startup", "startup"].map(group) } });
  const box = home(t, { ".claude/settings.json": settings, ".claude/skills/keep": "", ".codex/keep": "", ".agents/keep": "" });
  fs.symlinkSync(box.at(".claude/skills"), box.at(".agents/skills"));
  await box.json(0, ["setup"]);
  assert.deepEqual(JSON.parse(box.read(".claude/settings.json")).hooks.SessionStart.map(({ matcher }) => matcher), ["compact", "startup"]);
  await box.json(0, ["setup", "--remove"]);
  assert.deepEqual([fs.readdirSync(box.at(".claude/skills")), fs.readdirSync(box.at(".codex"))], [["keep"], ["keep"]]);
});

test("a program that has moved is found by doctor and mended by setup", async (t) => {
  const box = home(t, { ".claude/keep": "" });
  const link = join(box.root, "it's here/clearings");
  fs.mkdirSync(join(link, ".."));
  fs.symlinkSync(BINARY, link);
  await box.json(0, ["setup"], { env: { PATH: join(link, "..") } });
  const hooks = () => JSON.parse(box.read(".claude/settings.json")).hooks.SessionStart.flatMap((group) => group.hooks);
  const input = JSON.stringify({ hook_event_name: "SessionStart" });
  assert.match((await box.program("/bin/sh", ["-c", hooks()[0].command], { input })).stdout, /test-digest/);

  fs.rmSync(link);
  assert.match((await box.doctor(1, "claude")).detail, /is gone/);
  await box.json(0, ["setup"]);
  assert.equal(hooks().length, 1);
  assert.ok((await box.doctor(0, "claude")).ok);
});

test("Codex is kept told of the variables that connections and grants name, beside the user's own", async (t) => {
  const box = home(t, { ".codex/config.toml": `[mcp_servers.clearings]\ncommand = "clearings"\nargs = ["mcp"]\nenv_vars = ["MINE"]\n` });
  const named = () => JSON.parse(box.read(".codex/config.toml").match(/env_vars = (.*)/)[1]).filter((name) => !/_(HOME|DIR)$/.test(name));
  const connect = (name) => box.json(0, ["connect", "openai", "--url", "https://model.invalid/v1", "--model", "m", "--key-env", name]);
  await connect("FIRST_KEY");
  assert.deepEqual(named(), ["MINE", "FIRST_KEY"]);
  await connect("SECOND_KEY");
  await box.json(0, ["grant", "http", "ci", "https://ci.invalid/status", "--token-env", "CI_TOKEN"]);
  assert.deepEqual(named(), ["MINE", "SECOND_KEY", "CI_TOKEN"]);
  await box.json(0, ["revoke", "http", "ci"]);
  assert.deepEqual(named(), ["MINE", "SECOND_KEY"]);
});
