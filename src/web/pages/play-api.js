// The play page's requests to its server. `play-types.js` describes them.

import { connect } from "./request.js";

/** @import { Snapshot } from "./play-types.js" */

const RECONNECT_MS = 2000;

export const askServer = connect("The server did not answer. Is arbiter play still running?");

/**
 * Subscribes to the server's snapshots, and reconnects whenever the connection is lost.
 * @param {string} query Says whose view is wanted.
 * @param {(snapshot: Snapshot) => void} onSnapshot
 * @param {(connected: boolean) => void} onConnection
 * @returns {() => void} Ends the subscription.
 */
export function followServer(query, onSnapshot, onConnection) {
  const source = new EventSource(`api/events${query}`);
  let stop = () => source.close();
  source.addEventListener("message", ({ data }) => {
    onConnection(true);
    onSnapshot(JSON.parse(data));
  });
  // A browser's own retries end at the first answer that is not a stream, such as a proxy's error.
  source.addEventListener("error", () => {
    source.close();
    onConnection(false);
    const retry = () => (stop = followServer(query, onSnapshot, onConnection));
    const timer = setTimeout(retry, RECONNECT_MS);
    stop = () => clearTimeout(timer);
  });
  return () => stop();
}
