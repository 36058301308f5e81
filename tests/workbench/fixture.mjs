// Starting a sandbox's workbench and calling its API.

import { request } from "node:http";
import { text } from "node:stream/consumers";

/** A client of the server behind a link. It sends what the page would, unless `headers` say otherwise. */
export function client(url) {
  const { origin, hash, port } = new URL(url);
  const token = hash.replace("#token=", "");

  function call(path, body, headers = {}) {
    const usual = { authorization: `Bearer ${token}`, origin: body === undefined ? null : origin };
    const sent = Object.fromEntries(Object.entries({ ...usual, ...headers }).filter(([, value]) => value !== null));
    return new Promise((resolve, reject) => {
      const asking = request(origin + path, { method: body === undefined ? "GET" : "POST", headers: sent, agent: false }, (response) =>
        text(response).then((answer) => resolve({ status: response.statusCode, headers: response.headers, text: answer, json: () => JSON.parse(answer) }), reject),
      );
      asking.on("error", reject).end(typeof body === "string" ? body : JSON.stringify(body));
    });
  }

  /** The status of a background refresh, or 0 when nothing listens. */
  const pulse = () => call("/api/pulse", undefined, { "clearings-background": "1" }).then(({ status }) => status, () => 0);
  return { url, origin, port, token, call, pulse };
}

/** The server stops by itself when the sandbox is deleted. */
export const launch = async (box, args = [], options = {}) => client((await box.json(0, ["workbench", ...args], options)).url);
