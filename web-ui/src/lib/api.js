// Requests to the server, and the token that they carry.

import { parse } from "./json.js";

/** Says `expired` when the link stops working, and `alive` on each answer. */
export const link = new EventTarget();

export class Refusal extends Error {
  /** @param {Problem} problem */
  constructor({ code, message, hint }) {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}

/** Takes the token of a link, for this tab alone. */
export function adoptToken(/** @type {string} */ hash) {
  const token = /^#token=(\w+)$/.exec(hash)?.[1];
  if (token) sessionStorage.setItem("token", token);
  return Boolean(token);
}

function expired() {
  link.dispatchEvent(new Event("expired"));
  return new Refusal({ code: "expired", message: "The link has expired. Get a new one, then try again." });
}

/** @type {(path: string, body?: unknown, background?: boolean) => Promise<Response>} */
async function send(path, body, background) {
  const token = sessionStorage.getItem("token");
  const headers = { authorization: `Bearer ${token}`, ...(background && { "clearings-background": "1" }) };
  const method = body === undefined ? "GET" : "POST";
  const response = await fetch(`/api/${path}`, { method, headers, body: JSON.stringify(body), keepalive: path === "cancel" }).catch(() => null);
  if (!response || response.status === 401) throw expired();
  link.dispatchEvent(new Event("alive"));
  if (!response.ok) throw new Refusal((await response.json()).error);
  return response;
}

/**
 * A `background` read is one that nobody asked for, and does not keep the server alive.
 * @type {(path: string, background?: boolean) => Promise<any>}
 */
export const get = async (path, background) => parse(await (await send(path, undefined, background)).text());

/** @type {(path: string, body: object) => Promise<any>} */
export const post = async (path, body) => parse(await (await send(path, body)).text());

/**
 * Posts long work, and hears of each step.
 * @type {(path: string, body: object, onProgress: (message: string) => void) => Promise<any>}
 */
export async function follow(path, body, onProgress) {
  const reader = (await send(path, body)).body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const chunk = await reader?.read().catch(() => null);
    if (!chunk || chunk.done) throw expired();
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const { progress, error, result } of lines.map(parse)) {
      if (error) throw new Refusal(error);
      if (result) return result;
      onProgress(progress.message);
    }
  }
}

/** Has everything on show read again, after a change that this page made. */
export const changed = () => void link.dispatchEvent(new Event("changed"));
