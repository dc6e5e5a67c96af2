// The play page's board: marks legal moves, collects picked cells, and asks when moves share cells.

import { createBoard } from "./board.js";
import { el, fill } from "./dom.js";
import { movesOffTheBoard, pickCell, choicesAfter } from "./picker.js";
import { pieceIcon } from "./pieces.js";
import { capitalised } from "./words.js";

/** @import { LegalMove } from "./play-types.js" */
/** @import { Frame } from "./types.js" */

/**
 * @typedef {object} Scene
 * @property {string} key Names the position. Picks are forgotten when it changes.
 * @property {Frame} frame
 * @property {LegalMove[]} legal
 * @property {boolean} unlisted Whether a move that is not in `legal` may be typed.
 * @property {boolean} flipped
 * @property {number | null} near The seat that is looking.
 * @property {string[]} seats
 * @property {string} note What to say under the board when there is no move to make.
 */

/**
 * @param {{board: HTMLElement, chooser: HTMLElement, tray: HTMLElement, typing: HTMLElement}} parts
 * @param {(move: string) => void} onMove
 * @returns {{show: (scene: Scene) => void}}
 */
export function createStage({ board: container, chooser, tray, typing }, onMove) {
  const board = createBoard(container, { onPick });
  /** @type {Scene | undefined} */
  let scene;
  /** @type {string[]} */
  let picked = [];

  container.parentElement?.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") cancel();
  });

  const typed = /** @type {HTMLInputElement} */ (typing.querySelector("input"));
  typing.addEventListener("submit", (event) => {
    event.preventDefault();
    onMove(typed.value);
  });

  /** @param {string} cell */
  function onPick(cell) {
    if (!scene) return;
    picked = pickCell(scene.legal, picked, cell);
    const { next, complete } = choicesAfter(scene.legal, picked);
    if (complete.length === 1 && !next.length) return play(complete[0].move);
    draw();
    chooser.querySelector("button")?.focus();
  }

  /** @param {string} move */
  function play(move) {
    cancel();
    onMove(move);
  }

  function cancel() {
    picked = [];
    // The button that has the focus is about to go.
    const stop = container.querySelector("[tabindex='0']");
    if (stop instanceof SVGElement) stop.focus({ preventScroll: true });
    draw();
  }

  /** @type {(legal: LegalMove, pictured: boolean) => HTMLElement} */
  function moveButton({ move, becomes }, pictured) {
    const face = pictured && becomes ? [pieceIcon(becomes), capitalised(becomes.kind)] : move;
    return el("button", { "data-move": move, onclick: () => play(move) }, face);
  }

  function draw() {
    if (!scene) return;
    const { frame, legal, unlisted, flipped, near, seats, note } = scene;
    const { next, complete } = choicesAfter(legal, picked);
    const marks = picked.length ? { selected: picked, targets: next } : { selectable: next };
    board.show(frame, { ...marks, flipped, near, seats });
    typing.hidden = !unlisted || !legal.length;

    const cancelButton = () => el("button", { class: "cancel", onclick: cancel }, "Cancel");
    const pictured = new Set(complete.map(({ becomes }) => becomes?.kind)).size === complete.length;
    const choices = complete.map((move) => moveButton(move, pictured));
    // The chooser covers the board, so it appears only when the board has nothing left to pick.
    const choosing = complete.length > 0 && !next.length;
    chooser.hidden = !choosing;
    fill(chooser, choosing && [...choices, cancelButton()]);

    const cells = frame.picture?.cells.map(({ name }) => name) ?? [];
    const items = frame.picture?.trays?.flatMap(({ items }) => items.flatMap(({ name }) => name ?? [])) ?? [];
    const noun = next.some((name) => items.includes(name)) ? "item" : "cell";
    if (!legal.length) {
      fill(tray, el("span", { class: "muted" }, note));
    } else if (picked.length) {
      const hint = `${picked.join(" → ")}: ${choosing ? "choose a move" : `pick the next ${noun}`}`;
      fill(tray, el("span", { role: "status" }, hint), !choosing && [...choices, cancelButton()]);
    } else {
      const listed = movesOffTheBoard(legal, [...cells, ...items]).map((move) => moveButton(move, false));
      const hint = `Pick a marked ${noun}${listed.length ? ", or" : ""}`;
      const words = listed.length === legal.length ? "Choose a move" : hint;
      fill(tray, el("span", { class: "muted" }, words), listed);
    }
  }

  return {
    show(next) {
      if (next.key !== scene?.key || !next.legal.length) picked = [];
      // A refused move stays, to be mended.
      if (next.key !== scene?.key) typed.value = "";
      scene = next;
      draw();
    },
  };
}
