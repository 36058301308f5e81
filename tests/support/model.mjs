// A scripted model on loopback. It speaks Anthropic Messages, OpenAI Responses and Chat Completions,
// chosen by the request's path, and streams when the request asks it to.
//
//   const model = await startModel([{ tool: { server: "clearings", name: "clearings_run", input } }, "done"]);
//   … model.origin, model.url, model.requests …
//   await model.close();

import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";

import { FORMATS } from "./model-formats.mjs";

/**
 * @typedef {object} ToolCall
 * @property {string} name
 * @property {string} [server] The MCP server that has the tool.
 * @property {unknown} [input]
 * @property {string} [id]
 */

/**
 * One reply. A string stands for `{ text }`.
 * @typedef {object} Reply
 * @property {string} [text]
 * @property {ToolCall} [tool]
 * @property {ToolCall[]} [tools] Parallel calls.
 * @property {string} [code] JavaScript for the `exec` tool of Codex's code mode.
 * @property {import("./model-formats.mjs").Usage | null} [usage] Null leaves the counters out.
 * @property {string} [stop] The API's own word for why it stopped, such as `max_tokens` or `length`.
 * @property {string} [refusal] A refusal, in the API's own form.
 * @property {number} [status] Anything but 200 is sent as an error, with `text` as its message.
 * @property {Record<string, string>} [headers]
 * @property {unknown} [body] Sent in place of all the above: a string as it is, else as JSON.
 * @property {boolean} [hang] Never answers.
 */

/**
 * @typedef {object} Request
 * @property {"messages" | "responses" | "chat"} api
 * @property {string} path
 * @property {import("node:http").IncomingHttpHeaders} headers
 * @property {string} text The body as it was sent.
 * @property {any} body
 * @property {number} index Its place among this model's requests, from 0.
 */

/** @typedef {(request: Request) => Reply | string | Promise<Reply | string>} Responder */

/** @type {Record<string, Request["api"] | undefined>} */
const APIS = { "/v1/messages": "messages", "/v1/responses": "responses", "/v1/chat/completions": "chat" };

/**
 * Starts a model. A list gives one reply a request, and status 400 once it has run out.
 * @param {Responder | (Reply | string | Responder)[]} script
 */
export async function startModel(script) {
  /** @type {Request[]} */
  const requests = [];
  const arrivals = new EventEmitter();
  const server = createServer(async (incoming, response) => {
    const path = incoming.url ?? "";
    const api = APIS[path.split("?")[0] ?? ""];
    if (!api || incoming.method !== "POST") return void response.writeHead(404).end();
    try {
      const text = await readText(incoming);
      const request = { api, path, headers: incoming.headers, text, body: JSON.parse(text), index: requests.length };
      requests.push(request);
      arrivals.emit("request");
      const step = Array.isArray(script) ? script[request.index] : script;
      const reply = typeof step === "function" ? await step(request) : step;
      answer(request, typeof reply === "string" ? { text: reply } : (reply ?? RAN_OUT), response);
    } catch (error) {
      response.writeHead(400).end(`The script threw: ${error}`);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    /** For `ANTHROPIC_BASE_URL`. */
    origin: `http://127.0.0.1:${port}`,
    /** For clients whose base ends in `/v1`. */
    url: `http://127.0.0.1:${port}/v1`,
    requests,
    /** Waits until this many requests have arrived. @param {number} count */
    async received(count) {
      while (requests.length < count) await once(arrivals, "request");
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

/** @typedef {Awaited<ReturnType<typeof startModel>>} Model */

/** @type {Reply} */
const RAN_OUT = { status: 400, text: "The script has no more replies." };

/**
 * @param {Request} request
 * @param {Reply} reply
 * @param {import("node:http").ServerResponse} response
 */
function answer(request, reply, response) {
  if (reply.hang) return;
  const { status = 200, headers, body } = reply;
  /** @type {(type: string, content: string) => void} */
  const send = (type, content) => void response.writeHead(status, { "content-type": type, ...headers }).end(content);
  if (typeof body === "string") return send("application/json", body);
  if (body !== undefined) return send("application/json", JSON.stringify(body));
  if (status !== 200) {
    const error = { type: "invalid_request_error", message: reply.text ?? `Scripted status ${status}.` };
    return send("application/json", JSON.stringify({ type: "error", error }));
  }
  const format = FORMATS[request.api];
  const calls = (reply.tools ?? (reply.tool ? [reply.tool] : [])).map((call) => ({ id: newId("call"), ...call }));
  const whole = format.whole({ ...reply, calls, id: newId("msg"), model: request.body.model });
  if (!request.body.stream || !format.events) return send("application/json", JSON.stringify(whole));
  const frames = format.events(whole).map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  send("text/event-stream", frames.join(""));
}

/** @param {string} kind */
function newId(kind) {
  return `${kind}_${randomUUID().replaceAll("-", "")}`;
}

/**
 * The text of each tool result that a request carries, oldest first.
 * @param {Request} request
 * @returns {string[]}
 */
export function toolResults({ api, body }) {
  /** @type {(content: any) => string} */
  const flat = (content) => (Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : content);
  return FORMATS[api].toolResults(body).map(flat);
}
