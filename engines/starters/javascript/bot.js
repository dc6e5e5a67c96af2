// An engine for Arbiter that plays every game. Write yours in chooseMove.
// stdout is for the protocol, so debug with console.error.
"use strict";

const { Buffer } = require("node:buffer");
const fs = require("node:fs");
const { StringDecoder } = require("node:string_decoder");
const timers = require("node:timers/promises");

/** @typedef {Record<string, any>} Message */

/**
 * Returns the move to play.
 *
 *     start.you       your seat; start.game and start.options say what is played
 *     turn.state      the position; `arbiter games GAME` explains it
 *     turn.legal      the legal moves, as strings
 *     turn.budget_ms  the time that is safe to spend, or undefined if there is no limit
 *
 * To look ahead, add `const { Position } = require("./position.js");`, and begin at
 * Position.of(start, turn, { send, receive }).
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
 * Writes one line to the arbiter, at once.
 * @param {Message} reply
 */
function send(reply) {
  fs.writeFileSync(1, JSON.stringify(reply) + "\n");
}

const input = { chunk: Buffer.alloc(65536), decoder: new StringDecoder("utf8"), unread: "" };

/**
 * Waits for one line from the arbiter, so that a search needs no `await`. Leave process.stdin
 * alone: once it is used, this can no longer wait.
 * @returns {Message | null} null at the end of the input
 */
function receive() {
  let end;
  while ((end = input.unread.indexOf("\n")) < 0) {
    const count = fs.readSync(0, input.chunk, 0, input.chunk.length, null);
    if (count === 0) return null;
    input.unread += input.decoder.write(input.chunk.subarray(0, count));
  }
  const line = input.unread.slice(0, end);
  input.unread = input.unread.slice(end + 1);
  return JSON.parse(line);
}

/** Answers `start` and `turn` until the input ends, and ignores every other message. */
async function main() {
  let start = {};
  for (let message; (message = receive()); ) {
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
    await timers.setImmediate(); // lets Node finish what is pending, such as console.error
  }
}

main();
