// Computes for 80% of each limit, its runtime's threads included, then plays the first legal move.
"use strict";

const readline = require("node:readline");

/** @returns {number} The processor time of this process, in milliseconds. */
function used() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const began = used();
  const request = JSON.parse(line);
  if (request.type === "start") {
    console.log(JSON.stringify({ type: "ready" }));
  } else if (request.type === "turn") {
    while (used() < began + 0.8 * request.limit_ms);
    console.log(JSON.stringify({ type: "move", id: request.id, move: request.legal[0] }));
  }
});
