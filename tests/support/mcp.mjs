// A small MCP client over stdio, which lets a test see and send exactly what goes over the wire.
//
//   const server = await connect(BINARY, { cwd, env });
//   const { body, isError } = await server.call("run", { name: "log-summary", input: { path: "app.log" } });
//   await server.close();

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export const MODERN = "2026-07-28";

/**
 * Starts `clearings mcp` and opens the conversation as clients of that protocol `version` do.
 * @param {string} binary
 * @param {object} options
 * @param {string} options.cwd
 * @param {NodeJS.ProcessEnv} options.env
 * @param {string} [options.version]
 * @param {string[]} [options.roots] URLs to report when the server asks.
 */
export async function connect(binary, { cwd, env, version = MODERN, roots }) {
  const child = spawn(binary, ["mcp"], { cwd, env, stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const capabilities = roots ? { roots: {} } : {};
  const rootList = { roots: roots?.map((uri) => ({ uri })) };
  /** @type {Map<number, (message: any) => void>} */
  const waiting = new Map();
  let lastId = 0;

  /** @param {object} message */
  const send = (message) => void child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  createInterface({ input: child.stdout })
    .on("line", (line) => {
      const message = JSON.parse(line);
      if (message.method === "roots/list") return send({ id: message.id, result: rootList });
      waiting.get(message.id)?.({ ...message, bytes: Buffer.byteLength(line) });
      waiting.delete(message.id);
    })
    .on("close", () => waiting.forEach((settle) => settle({ error: { message: "The server has gone." } })));

  /**
   * Gives the whole response, with its size in `bytes`.
   * @param {string} method
   * @param {any} [params]
   * @returns {Promise<any>}
   */
  function request(method, params = {}) {
    const era = { "io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": capabilities };
    send({ id: ++lastId, method, params: version === MODERN ? { ...params, _meta: { ...era, ...params._meta } } : params });
    return new Promise((resolve) => waiting.set(lastId, resolve));
  }

  /**
   * Calls `clearings_TOOL`.
   * @param {string} tool
   * @param {object} [args]
   * @param {object} [meta]
   * @returns {Promise<{ body: any, text: string, isError: boolean, bytes: number }>}
   */
  async function call(tool, args = {}, meta = undefined) {
    const params = { name: `clearings_${tool}`, arguments: args, _meta: meta };
    let response = await request("tools/call", params);
    if (response.result?.resultType === "input_required") {
      const answers = Object.keys(response.result.inputRequests).map((key) => [key, rootList]);
      response = await request("tools/call", { ...params, inputResponses: Object.fromEntries(answers) });
    }
    if (response.error) throw new Error(response.error.message);
    const { structuredContent, content, isError } = response.result;
    return { body: structuredContent, text: content[0].text, isError, bytes: response.bytes };
  }

  const hello = { protocolVersion: version, capabilities, clientInfo: { name: "test", version: "1" } };
  const { result: info } = await (version === MODERN ? request("server/discover") : request("initialize", hello));
  if (version !== MODERN) send({ method: "notifications/initialized" });
  return {
    pid: /** @type {number} */ (child.pid),
    info,
    request,
    call,
    /** Cancels the latest request. */
    cancel: () => send({ method: "notifications/cancelled", params: { requestId: lastId } }),
    /** Closes the server's input, and gives its exit status. */
    async close() {
      child.stdin.end();
      return (await exited)[0];
    },
  };
}
