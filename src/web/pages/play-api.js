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
  const address = new URL(`api/socket${query}`, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  const socket = new WebSocket(address);
  let stop = () => {
    socket.onclose = socket.onmessage = null;
    // Closing a socket that has yet to open counts as an error.
    if (socket.readyState === socket.CONNECTING) socket.onopen = () => socket.close();
    else socket.close();
  };
  socket.onmessage = ({ data }) => {
    onConnection(true);
    onSnapshot(JSON.parse(data));
  };
  socket.onclose = () => {
    onConnection(false);
    const retry = () => (stop = followServer(query, onSnapshot, onConnection));
    const timer = setTimeout(retry, RECONNECT_MS);
    stop = () => clearTimeout(timer);
  };
  return () => stop();
}
