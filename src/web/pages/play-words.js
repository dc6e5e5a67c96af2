// The play page's text: who is looking, whose move it is, and how it ended.

import { capitalised } from "./words.js";

/** @import { Ending, Game, SeatIndex } from "./play-types.js" */

/** A sentence has no more of a move than this, in characters. */
const QUOTED_LENGTH = 200;

/** What the loser did, for the reasons that are the referee's and not a game's. */
const LOSSES = new Map([
  ["resign", "resigned"],
  ["timeout", "ran out of time"],
  ["illegal_move", "made an illegal move"],
  ["bad_message", "sent a bad message"],
  ["crash", "crashed"],
  ["output_limit", "wrote too much output"],
  ["memory_limit", "used too much memory"],
]);

/** Games' reasons that read badly as they are recorded. Any other is shown as it is. */
const REASON_PHRASES = new Map([
  ["escaped", "it has escaped"],
  ["trapped", "the cat is trapped"],
  ["connected", "its two sides are joined"],
  ["climbed", "a worker has climbed to level 3"],
  ["blocked", "the other side cannot move"],
  ["bare_king", "only its king is left"],
  ["fifty_moves", "the fifty-move rule"],
  ["agreement", "by agreement"],
]);

/**
 * @param {Game} game
 * @param {number} seat
 */
export function seatTitle(game, seat) {
  return capitalised(game.sides[seat].seat);
}

/**
 * The seat of a link that plays just one.
 * @param {Game} game
 * @returns {SeatIndex | null}
 */
export function ownSeat({ yours }) {
  return yours.length === 1 ? yours[0] : null;
}

/** @param {Game} game */
export function describeViewer(game) {
  const own = ownSeat(game);
  if (own !== null) return `You play ${seatTitle(game, own)}`;
  return game.yours.length ? "Two players at this screen" : "You are watching";
}

/** @param {Game} game */
export function describeStatus(game) {
  const { ending, to_move: mover } = game;
  if (ending) return describeEnding(game, ending);
  if (game.paused || mover === null) return "Paused";
  const starter = game.sides.findIndex(({ starting }) => starting);
  if (starter >= 0) return `${seatTitle(game, starter)} is starting…`;
  if (mover === ownSeat(game)) return movesAgain(game) ? "Your move again" : "Your move";
  if (game.movers.length > 1 && !game.yours.length) return "Both are choosing…";
  if (!game.sides[mover].person) return `${seatTitle(game, mover)} is thinking…`;
  const title = seatTitle(game, mover);
  if (game.sides[mover].absent && !game.yours.includes(mover)) return `Waiting for ${title} to open their link…`;
  if (ownSeat(game) !== null) return `Waiting for ${title}…`;
  return `${title} to move${movesAgain(game) ? " again" : ""}`;
}

/** @param {Game} game */
function movesAgain({ moves, to_move }) {
  return moves.at(-1)?.seat === to_move && !moves.at(-1)?.paired;
}

/**
 * The result for a link that plays one seat, if it has won or lost.
 * @param {Game} game
 */
export function describeOwnResult(game) {
  const [own, winner] = [ownSeat(game), game.ending?.winner ?? null];
  return own === null || winner === null ? null : own === winner ? "You win" : "You lose";
}

/**
 * The last move, or the last two if they were made at once, or this link's sealed move.
 * @param {Game} game
 */
export function describeLastMove(game) {
  /** @param {string} move */
  const quote = (move) => (move.length > QUOTED_LENGTH ? `${move.slice(0, QUOTED_LENGTH)}…` : move);
  if (game.chosen !== null) return `You chose ${quote(game.chosen)}`;
  return game.moves
    .slice(game.moves.at(-1)?.paired ? -2 : -1)
    .map(({ seat, move, notation }) => {
      const isUnseen = move === "?" && game.view !== "whole";
      return `${seatTitle(game, seat)} ${isUnseen ? "has moved" : `played ${quote(notation)}`}`;
    })
    .join(", and ");
}

/**
 * @param {Game} game
 * @param {Ending} ending
 */
function describeEnding(game, { winner, reason }) {
  const words = REASON_PHRASES.get(reason) ?? reason.replaceAll("_", " ");
  if (reason === "void") return "No result: the game is void";
  if (reason === "double_forfeit") return "No result: both sides forfeited";
  if (winner === null) return `Draw: ${words}`;
  const loss = LOSSES.get(reason);
  const why = loss ? `${seatTitle(game, 1 - winner)} ${loss}` : words;
  return `${seatTitle(game, winner)} wins: ${why}`;
}

/**
 * Formats a clock: `1:02:03`, `4:59`, and with tenths under ten seconds, `0:09.3`.
 * @param {number} ms
 */
export function formatClock(ms) {
  const tenths = Math.floor(Math.max(0, ms) / 100);
  const seconds = Math.floor(tenths / 10);
  const minutes = Math.floor(seconds / 60);
  /** @param {number} count */
  const sixtieths = (count) => String(count % 60).padStart(2, "0");
  if (minutes >= 60)
    return `${Math.floor(minutes / 60)}:${sixtieths(minutes)}:${sixtieths(seconds)}`;
  return `${minutes}:${sixtieths(seconds)}${seconds < 10 ? `.${tenths % 10}` : ""}`;
}
