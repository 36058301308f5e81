// The pinned builds of Claude Code and Codex (see tests/clients), launched against the scripted model
// with a cleared environment and a home of the test's own.
//
//   const clients = prepareClients({ home, model, env: sandbox.env });
//   const { status, stdout } = await clients.claude(["-p", "--output-format", "json"], { cwd, input: "Hello" });
//
// `clients.env` has both programs on its PATH, so it also suits a `clearings` that starts a client.

import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

import { runProgram } from "./processes.mjs";

/** @import { Finished, Launch } from "./processes.mjs" */

/** With this model, Codex calls tools from JavaScript. */
export const CODE_MODE_MODEL = "gpt-6.1-sol";
/** With a model that it does not know, Codex calls them directly. */
export const DIRECT_MODEL = "mock-model";

const TRIPLE = `${process.arch === "arm64" ? "aarch64" : "x86_64"}-unknown-linux-musl`;

/**
 * The path of a file in the packages that tests/clients pins.
 * @param {string} path
 */
export function pinned(path) {
  const file = fileURLToPath(new URL(`../clients/node_modules/${path}`, import.meta.url));
  if (!existsSync(file)) throw new Error(`${path} is missing. Run \`npm ci --ignore-scripts\` in tests/clients.`);
  return file;
}

/** The native programs. */
function clientPrograms() {
  return {
    claude: pinned(`@anthropic-ai/claude-code-linux-${process.arch}/claude`),
    codex: pinned(`@openai/codex-linux-${process.arch}/vendor/${TRIPLE}/bin/codex`),
  };
}

/**
 * Points both clients at `model`, writing `.codex/config.toml` and a folder of links under `home`.
 * @param {object} options
 * @param {string} options.home A fresh folder.
 * @param {{ origin: string, url: string }} options.model
 * @param {Record<string, string>} [options.env] More variables. A PATH goes after the clients' folder.
 * @param {string} [options.codexModel]
 * @param {string[]} [options.programs] More programs to link onto the PATH, such as `clearings`.
 */
export function prepareClients({ home, model, env: more = {}, codexModel = DIRECT_MODEL, programs = [] }) {
  const { claude, codex } = clientPrograms();
  const bin = join(home, "bin");
  mkdirSync(bin, { recursive: true });
  for (const program of [claude, codex, ...programs]) {
    const link = join(bin, basename(program));
    rmSync(link, { force: true });
    symlinkSync(program, link);
  }
  mkdirSync(join(home, ".codex"), { recursive: true });
  writeFileSync(join(home, ".codex/config.toml"), codexConfig(codexModel, model.url));
  const env = {
    ANTHROPIC_BASE_URL: model.origin,
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_MAX_RETRIES: "0",
    MOCK_KEY: "dummy",
    // Whatever else a client would fetch, such as Codex's plugin catalogue, ends at the model, which refuses it.
    HTTP_PROXY: model.origin,
    HTTPS_PROXY: model.origin,
    NO_PROXY: "127.0.0.1,localhost",
    ...more,
    HOME: home,
    PATH: `${bin}:${more.PATH ?? "/usr/bin:/bin"}`,
  };
  /** @type {(program: string) => (args: string[], launch: Launch) => Promise<Finished>} */
  const launcher = (program) => (args, launch) => runProgram(program, args, { ...launch, env: { ...env, ...launch.env } });
  return { env, claude: launcher(claude), codex: launcher(codex) };
}

/** @type {(model: string, url: string) => string} */
const codexConfig = (model, url) => `model = "${model}"
model_provider = "mock"
check_for_update_on_startup = false

[model_providers.mock]
name = "mock"
base_url = "${url}"
env_key = "MOCK_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[analytics]
enabled = false
`;
