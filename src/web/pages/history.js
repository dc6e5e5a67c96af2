// The list of moves played, and the controls for looking back at any of them.

import { el, fill, setAttributes } from "./dom.js";
import { seatTitle } from "./play-words.js";

/** @import { Game } from "./play-types.js" */

/**
 * @param {HTMLElement} container
 * @param {(ply: number) => void} onReview Asks for the position after that many moves.
 * @returns {{show: (game: Game, ply: number) => void}}
 */
export function createHistory(container, onReview) {
  const [heading, body] = [el("tr"), el("tbody")];
  const scroller = el(
    "div",
    { class: "scroller" },
    el("table", {}, el("thead", {}, heading), body),
  );
  /** @type {HTMLElement[]} */
  let buttons = [];
  let [listedGame, shownPly] = ["", 0];

  /** @type {[string, string, () => number][]} */
  const steps = [
    ["First position", "«", () => 0],
    ["Previous move", "‹", () => Math.max(0, shownPly - 1)],
    ["Next move", "›", () => Math.min(buttons.length, shownPly + 1)],
    ["Current position", "»", () => buttons.length],
  ];
  const steppers = steps.map(([label, face, ply]) =>
    el("button", { "aria-label": label, title: label, onclick: () => onReview(ply()) }, face),
  );
  fill(container, scroller, el("div", { class: "steps" }, steppers));

  /**
   * Adds the next move under its seat. Turns need not alternate, so a row may have a gap.
   * @param {Game} game
   */
  function listNext({ moves }) {
    const ply = buttons.length + 1;
    const { move, seat, time_ms } = moves[ply - 1];
    if (seat === 0 || moves[ply - 2]?.seat !== 0) {
      body.append(
        el("tr", {}, el("th", { scope: "row" }, body.rows.length + 1), el("td"), el("td")),
      );
    }
    const title = `${(time_ms / 1000).toFixed(1)} s`;
    buttons.push(el("button", { title, tabindex: -1, onclick: () => onReview(ply) }, move));
    body.lastElementChild?.children[seat + 1].append(buttons[ply - 1]);
  }

  return {
    show(game, ply) {
      // Each view of a game with secrets has moves of its own.
      const key = `${game.id}/${game.view}`;
      if (key !== listedGame || game.moves.length < buttons.length) {
        [listedGame, buttons] = [key, []];
        const titles = ["#", seatTitle(game, 0), seatTitle(game, 1)];
        fill(heading, ...titles.map((title) => el("th", { scope: "col" }, title)));
        fill(body);
      }
      while (buttons.length < game.moves.length) listNext(game);
      buttons[shownPly - 1]?.removeAttribute("aria-current");
      const current = buttons[ply - 1];
      if (current) setAttributes(current, { "aria-current": "step" });
      // Not scrollIntoView, which would drag a phone's page away from the board.
      const row = current?.closest("tr");
      if (ply !== shownPly) scroller.scrollTop = (row?.offsetTop ?? 0) - scroller.clientHeight / 2;
      shownPly = ply;
    },
  };
}
