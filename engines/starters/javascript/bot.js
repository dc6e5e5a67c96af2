// An engine for Arbiter that plays every game. Write yours in chooseMove.
// stdout is for the protocol, so debug with console.error.
"use strict";

const readline = require("node:readline");

/** @typedef {Record<string, any>} Message */

/**
 * Returns the move to play.
 *
 *     start.you       your seat; start.game and start.options say what is played
 *     turn.state      the position; `arbiter games GAME` explains it
 *     turn.legal      the legal moves, as strings
 *     turn.budget_ms  the time that is safe to spend, or undefined if there is no limit
 *
 * @param {Message} start
 * @param {Message} turn
 * @returns {string}
 */
function chooseMove(start, turn) {
  return turn.legal[randomBelow(turn.legal.length)];
}

/**
 * Prepares for a game, off the clock. One process may play many: reset your state here.
 * @param {Message} start
 */
function setUp(start) {
  randomState = start.seed % 2 ** 32;
}

let randomState = 0;

/**
 * A whole number from 0 to limit - 1. Unlike Math.random it has a seed, so games can be repeated.
 * @param {number} limit
 */
function randomBelow(limit) {
  randomState = (randomState * 1664525 + 1013904223) % 2 ** 32;
  return Math.floor((randomState / 2 ** 32) * limit);
}

/**
 * Writes one line to the arbiter.
 * @param {Message} reply
 */
function send(reply) {
  console.log(JSON.stringify(reply));
}

/** Answers `start` and `turn` until the input ends, and ignores every other message. */
async function main() {
  let start = {};
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const message = JSON.parse(line);
    if (message.type === "start") {
      // Delete this check once you generate moves from the state yourself.
      if (message.withheld?.includes("legal")) {
        send({ type: "error", text: "I need the legal moves, and they are withheld" });
        continue;
      }
      start = message;
      setUp(start);
      send({ type: "ready", name: "javascript-starter" });
    } else if (message.type === "turn") {
      send({ type: "move", id: message.id, move: chooseMove(start, message) });
    }
  }
}

main();
