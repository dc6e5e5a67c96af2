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
  const table = el("table", {}, el("thead", {}, heading), body);
  const scroller = el("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": "Moves played" }, table);
  /** @type {{button: HTMLElement, move: string}[]} */
  let listed = [];
  /** The position that is shown, and the last that was asked for, which a held key runs ahead of. */
  let [listedGame, shownPly, wantedPly] = ["", 0, 0];

  /** @param {number} ply */
  const go = (ply) => onReview((wantedPly = Math.max(0, Math.min(listed.length, ply))));
  /** @type {{label: string, face: string, key: string, step: () => void}[]} */
  const steps = [
    { label: "First position", face: "«", key: "Home", step: () => go(0) },
    { label: "Previous move", face: "‹", key: "ArrowLeft", step: () => go(wantedPly - 1) },
    { label: "Next move", face: "›", key: "ArrowRight", step: () => go(wantedPly + 1) },
    { label: "Current position", face: "»", key: "End", step: () => go(Infinity) },
  ];
  const steppers = steps.map(({ label, face, step }) => el("button", { "aria-label": label, title: label, onclick: step }, face));
  fill(container, scroller, el("div", { class: "steps" }, steppers));

  document.addEventListener("keydown", (event) => {
    const isTaken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
    const found = steps.find(({ key }) => key === event.key);
    if (!found || isTaken || document.querySelector("dialog, input:focus, select:focus")) return;
    event.preventDefault();
    found.step();
  });

  /**
   * Adds the next move under its seat. Turns need not alternate, so a row may have a gap. Each move
   * has a number of its own, as in messages, replays and commands.
   * @param {Game} game
   */
  function listNext({ moves }) {
    const ply = listed.length + 1;
    const { move, notation, seat, time_ms } = moves[ply - 1];
    if (seat === 0 || moves[ply - 2]?.seat !== 0) body.append(el("tr", {}, el("td"), el("td")));
    const title = `${move}, in ${(time_ms / 1000).toFixed(1)} s`;
    const button = el("button", { title, tabindex: -1, onclick: () => go(ply) }, notation);
    body.lastElementChild?.children[seat].append(el("div", {}, el("small", {}, ply), button));
    listed.push({ button, move });
  }

  return {
    show(game, ply) {
      // Each view of a game with secrets has moves of its own, and a takeback replaces some.
      const key = `${game.id}/${game.view}`;
      if (key !== listedGame || listed.some(({ move }, at) => move !== game.moves[at]?.move)) {
        [listedGame, listed] = [key, []];
        fill(heading, [0, 1].map((seat) => el("th", { scope: "col" }, seatTitle(game, seat))));
        fill(body);
      }
      while (listed.length < game.moves.length) listNext(game);
      listed[shownPly - 1]?.button.removeAttribute("aria-current");
      const current = listed[ply - 1]?.button;
      if (current) setAttributes(current, { "aria-current": "step" });
      // Not scrollIntoView, which would drag a phone's page away from the board.
      const row = current?.closest("tr");
      if (ply !== shownPly) scroller.scrollTop = (row?.offsetTop ?? 0) - scroller.clientHeight / 2;
      if (ply !== shownPly) wantedPly = ply;
      shownPly = ply;
    },
  };
}
