// Servers on loopback, and pages for a journey to walk.

import { once } from "node:events";
import { createServer } from "node:http";

export const FORM = `<style>a { color: blue }</style><h1>Greeter</h1>
<label>Name <input id="name"></label> <label><input id="loud" type="checkbox"> Loud</label>
<button id="off" disabled>Off</button> <a id="next" href="/next">Next</a>
<button onclick="setTimeout(() => (out.textContent = 'Hello, ' + document.getElementById('name').value), 200)">Greet</button>
<button id="throw" onclick="throw new Error('bad ' + encodeURIComponent(document.getElementById('name').value))">Throw</button>
<p id="out" role="status"></p>`;

/** Answers with `reply` until the test `t` ends, and gives the server's address. */
export async function listen(t, reply) {
  const server = createServer({ keepAliveTimeout: 0 }, reply);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Serves `pages` until the test `t` ends, and notes what is asked for. A path such as `/404` has that status. */
export async function serve(t, pages) {
  const [requests, sockets] = [[], new Set()];
  const url = await listen(t, (request, response) => {
    requests.push(request.url);
    sockets.add(request.socket);
    response.writeHead(Number(/^\/(\d{3})$/.exec(request.url)?.[1] ?? 200), { "content-type": "text/html" }).end(`<!doctype html>${pages[request.url] ?? ""}`);
  });
  return { url, requests, connections: () => [...sockets].filter((socket) => !socket.destroyed).length };
}
