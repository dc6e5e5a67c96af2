// The play page's board: marks legal moves, collects picked cells, and says why a pick is no use.

import { createBoard } from "./board.js";
import { el, fill } from "./dom.js";
import { choicesAfter, meantCell, movesOffTheBoard, pickCell } from "./picker.js";
import { pieceIcon } from "./pieces.js";
import { capitalised, errorText } from "./words.js";

/** @import { LegalMove } from "./play-types.js" */
/** @import { Frame } from "./types.js" */

/**
 * @typedef {object} Scene
 * @property {string} key Names the position. Picks are forgotten when it changes.
 * @property {Frame} frame
 * @property {boolean} glide Whether it is the position next to the last that was shown.
 * @property {string | null} refusal Why the move that was chosen here has since been refused.
 * @property {string} excuse Why nothing can be picked, if nothing can.
 * @property {LegalMove[]} legal
 * @property {boolean} unlisted Whether a move that is not in `legal` may be typed.
 * @property {boolean} flipped
 * @property {number | null} near The seat that is looking.
 * @property {string[]} seats
 * @property {string} note What to say under the board when there is no move to make.
 */

/**
 * @param {Record<"board" | "chooser" | "tray" | "typing" | "refused", HTMLElement>} parts
 * @param {object} server
 * @param {(move: string) => Promise<void>} server.move Throws if the move is refused.
 * @param {(cells: string[]) => Promise<string>} server.explain Says why no move begins so.
 * @returns {{show: (scene: Scene) => void}}
 */
export function createStage({ board: container, chooser, tray, typing, refused }, server) {
  const board = createBoard(container, { onPick, canDrag, onDrag, onDrop });
  /** @type {Scene | undefined} */
  let scene;
  /** @type {string[]} */
  let picked = [];
  /** Why the last thing that the person tried did nothing. */
  let complaint = "";
  /** Counts picks, so that an explanation that comes late is dropped. */
  let picks = 0;
  /** The cell that a drag began at, until the position changes. Its piece has no need to glide. */
  let dragged = "";
  /** Whether the last pick began with nothing to play or ended a move, so that its repeat is a slip. */
  let isSpent = false;
  let usesKeyboard = false;

  document.addEventListener("pointerdown", () => (usesKeyboard = false), true);
  document.addEventListener("keydown", ({ key }) => {
    usesKeyboard = true;
    if (key === "Escape" && picked.length) cancel();
  }, true);

  const typed = /** @type {HTMLInputElement} */ (typing.querySelector("input"));
  typing.addEventListener("submit", (event) => {
    event.preventDefault();
    play(typed.value);
  });

  /** @type {(cell: string, isRepeat: boolean) => void} */
  function onPick(cell, isRepeat) {
    if (!scene || (isRepeat && isSpent)) return;
    const { legal, excuse } = scene;
    const tried = [...picked, meantCell(legal, cell)];
    const isUndoing = picked.at(-1) === cell;
    picked = pickCell(legal, picked, tried[tried.length - 1]);
    [complaint, dragged, isSpent] = [legal.length ? "" : excuse, "", !legal.length];
    picks += 1;
    const { next, complete } = choicesAfter(legal, picked);
    if (complete.length === 1 && !next.length) return void play(complete[0].move);
    if (legal.length && !picked.length && !isUndoing) {
      // A slip in a long move does not undo its earlier steps.
      picked = tried.length > 2 ? tried.slice(0, -1) : [];
      complain(server.explain(tried).catch(errorText));
    }
    draw();
    chooser.querySelector("button")?.focus();
  }

  /** @param {string} cell */
  function canDrag(cell) {
    const tile = scene?.frame.picture?.cells.find(({ name }) => name === cell);
    if (!scene?.legal.length || !tile?.piece || picked.length > 1) return false;
    if (choicesAfter(scene.legal, picked).next.includes(cell) && picked.length) return false;
    return tile.mark === "must_move" || scene.legal.some(({ touches }) => touches.length > 1);
  }

  /** @param {string} cell */
  function onDrag(cell) {
    picked = [];
    // Where a move names only its goal, the piece that must move is not picked.
    if (scene?.legal.some(({ touches }) => touches.length > 1)) onPick(cell, false);
    dragged = cell;
  }

  /** @param {string | null} cell */
  function onDrop(cell) {
    const from = dragged;
    const isHeld = picked.length > 0 || scene?.legal.every(({ touches }) => touches.length === 1);
    if (cell === null) return cancel();
    if (cell !== from && isHeld) onPick(cell, false);
    dragged = from;
  }

  /** @param {Promise<string>} reason */
  async function complain(reason) {
    const [pick, key] = [picks, scene?.key];
    const words = await reason;
    if (pick !== picks || key !== scene?.key) return;
    complaint = words;
    draw();
  }

  /** @param {string} move */
  function play(move) {
    isSpent = true;
    cancel();
    complain(server.move(move).then(() => "", errorText));
  }

  function cancel() {
    [picked, complaint] = [[], ""];
    // The button that has the focus is about to go.
    const stop = container.querySelector("[tabindex='0']");
    if (usesKeyboard && stop instanceof SVGElement && !typing.matches(":focus-within")) stop.focus({ preventScroll: true });
    draw();
  }

  /** @type {(legal: LegalMove, pictured: boolean) => HTMLElement} */
  function moveButton({ move, becomes }, pictured) {
    const face = pictured && becomes ? [pieceIcon(becomes), capitalised(becomes.kind)] : move;
    return el("button", { "data-move": move, onclick: ({ detail }) => detail > 1 || play(move) }, face);
  }

  function draw(glide = false) {
    if (!scene) return;
    const { frame, legal, unlisted, flipped, near, seats, note } = scene;
    const { next, complete } = choicesAfter(legal, picked);
    const marks = picked.length ? { selected: picked, targets: next } : { selectable: next };
    const lanes = legal.flatMap(({ lane }) => lane ?? []);
    board.show(frame, { ...marks, lanes, glide, flipped, near, seats });
    const why = complaint || scene.refusal || "";
    if (refused.textContent !== why) fill(refused, why);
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
    const prompt = frame.picture?.prompts?.[picked.length];
    if (!legal.length) {
      fill(tray, el("span", { class: "muted" }, note));
    } else if (picked.length) {
      const hint = `${picked.join(" → ")}: ${choosing ? "Choose a move" : (prompt ?? `Pick the next ${noun}`)}`;
      fill(tray, el("span", { role: "status" }, hint), !choosing && [...choices, cancelButton()]);
    } else {
      const listed = movesOffTheBoard(legal, [...cells, ...items]).map((move) => moveButton(move, false));
      const hint = `${prompt ?? `Pick a marked ${noun}`}${listed.length ? ", or" : ""}`;
      const words = listed.length === legal.length ? (prompt ?? "Choose a move") : hint;
      fill(tray, el("span", { class: prompt ? "prompt" : "muted" }, words), listed);
    }
  }

  return {
    show(next) {
      const isNew = next.key !== scene?.key;
      if (isNew || !next.legal.length) picked = [];
      if (isNew || next.excuse !== scene?.excuse) complaint = "";
      // A refused move stays, to be mended.
      if (isNew) typed.value = "";
      scene = next;
      draw(next.glide && !dragged);
      if (isNew) dragged = "";
    },
  };
}
