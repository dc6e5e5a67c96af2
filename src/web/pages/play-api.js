// The play page's requests to its server. `play-types.js` describes them.

/** @import { Snapshot } from "./play-types.js" */

const RECONNECT_MS = 2000;

/**
 * Gets `api/ROUTE`, or posts `body` to it. A refusal throws an error with the server's sentence.
 * @param {string} route
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function askServer(route, body) {
  const headers = { "Content-Type": "application/json" };
  const request = body && { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(`api/${route}`, request).catch(() => {
    throw new Error("The server did not answer. Is arbiter play still running?");
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  throw new Error(answer?.error ?? `The server answered with status ${response.status}.`);
}

/**
 * Hears of every change for as long as the page is open, through any loss of the connection.
 * @param {(snapshot: Snapshot) => void} onSnapshot
 * @param {(connected: boolean) => void} onConnection
 */
export function followServer(onSnapshot, onConnection) {
  const source = new EventSource("api/events");
  source.addEventListener("message", ({ data }) => {
    onConnection(true);
    onSnapshot(JSON.parse(data));
  });
  // A browser's own retries end at the first answer that is not a stream, such as a proxy's error.
  source.addEventListener("error", () => {
    source.close();
    onConnection(false);
    setTimeout(() => followServer(onSnapshot, onConnection), RECONNECT_MS);
  });
}
