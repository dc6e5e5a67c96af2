// The two players' cards, with their emblems and running clocks.

import { el, fill } from "./dom.js";
import { pieceIcon } from "./pieces.js";
import { formatClock, ownSeat, seatTitle } from "./play-words.js";
import { formatScore } from "./words.js";

/** @import { Game } from "./play-types.js" */

const CLOCK_TICK_MS = 100;
const CLOCK_LOW_MS = 10_000;

/**
 * A seat's icon: one of its pieces, or before it has any, a piece that suits the board.
 * @param {Game} game
 * @param {number} seat
 */
export function seatEmblem(game, seat) {
  const { cells = [], edges = [] } = game.frame.picture ?? {};
  const own = cells.flatMap(({ piece }) => (piece?.seat === seat ? [piece] : []));
  const kind = edges.length ? "stone" : cells[0]?.height === undefined ? "counter" : "worker";
  const standIn = { kind, seat, symbol: seatTitle(game, seat).charAt(0) };
  return pieceIcon(own.find((piece) => piece.kind === "king") ?? own[0] ?? standIn);
}

/**
 * @param {HTMLElement[]} places For the card of the seat at the top of the board, and the bottom.
 * @returns {{show: (game: Game, near: number, arrived: number, scores?: number[] | null) => void}}
 *   `near` is the seat at the bottom, and `arrived` is by `performance.now()`.
 */
export function createSides(places) {
  /** @type {(() => void)[]} */
  let clocks = [];
  const tick = () => clocks.forEach((update) => update());
  setInterval(tick, CLOCK_TICK_MS);

  /** @type {(game: Game, seat: number, arrived: number, score?: number) => HTMLElement} */
  function card(game, seat, arrived, score) {
    const { name, clock_ms, increment_ms, running, starting } = game.sides[seat];
    const title = seatTitle(game, seat);
    const face = el("span", { role: "timer", "aria-label": `${title}'s clock` });
    if (clock_ms !== null) {
      clocks.push(() => {
        const left = clock_ms - (running ? performance.now() - arrived : 0);
        if (face.textContent !== formatClock(left)) face.textContent = formatClock(left);
        face.classList.toggle("low", left < CLOCK_LOW_MS);
      });
    }
    const isToMove = game.movers.some((mover) => mover === seat);
    const badge = starting ? "starting" : isToMove ? "to move" : game.ending?.winner === seat && "winner";
    const increment = increment_ms > 0 && el("small", {}, `+${increment_ms / 1000} s`);
    return el(
      "div",
      { class: badge ? "side card active" : "side card", "data-side": seat },
      seatEmblem(game, seat),
      el(
        "div",
        { class: "who" },
        el("strong", {}, title, badge && el("span", { class: "badge" }, badge)),
        el("span", { class: "muted", title: name }, ownSeat(game) === seat ? "You" : name),
      ),
      score !== undefined &&
        el("div", { class: "points" }, el("b", {}, formatScore(score)), el("small", {}, "score")),
      clock_ms !== null && el("div", { class: "clock" }, face, increment),
    );
  }

  return {
    show(game, near, arrived, scores) {
      clocks = [];
      [1 - near, near].forEach((seat, place) => fill(places[place], card(game, seat, arrived, scores?.[seat])));
      tick();
    },
  };
}
