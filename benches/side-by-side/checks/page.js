// Serves the page that the journeys go through: a form that adds an item to a list.

import { once } from "node:events";
import { createServer } from "node:http";
import { parentPort } from "node:worker_threads";

const PAGE = `<!doctype html><title>List</title>
<form><label>Item <input id="item"></label> <button>Add</button></form>
<ul id="list"></ul>
<script>
  document.forms[0].onsubmit = (event) => {
    event.preventDefault();
    list.append(Object.assign(document.createElement("li"), { textContent: item.value }));
  };
</script>`;

const server = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(PAGE));
await once(server.listen(0, "127.0.0.1"), "listening");
parentPort?.postMessage(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`);
