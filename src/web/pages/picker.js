// Turns picked cells into a move, knowing only which cells each legal move touches.

/** @import { LegalMove } from "./play-types.js" */

/**
 * @typedef {object} PickChoices
 * @property {string[]} next The cells that can be picked next.
 * @property {LegalMove[]} complete The moves that touch exactly the cells picked.
 */

/**
 * @param {LegalMove[]} legal
 * @param {string[]} picked
 * @returns {PickChoices}
 */
export function choicesAfter(legal, picked) {
  const open = legal.filter(({ touches }) => picked.every((cell, at) => touches[at] === cell));
  return {
    next: [...new Set(open.flatMap(({ touches }) => touches[picked.length] ?? []))],
    complete: picked.length ? open.filter(({ touches }) => touches.length === picked.length) : [],
  };
}

/**
 * The cells picked once `cell` is: it continues the move, takes back the last pick, begins another
 * move, or else clears them all.
 * @param {LegalMove[]} legal
 * @param {string[]} picked
 * @param {string} cell
 */
export function pickCell(legal, picked, cell) {
  if (choicesAfter(legal, picked).next.includes(cell)) return [...picked, cell];
  if (picked.at(-1) === cell) return picked.slice(0, -1);
  return choicesAfter(legal, []).next.includes(cell) ? [cell] : [];
}

/**
 * The cell that a pick of `cell` means: in a column that is a move, the one that the move touches.
 * @param {LegalMove[]} legal
 * @param {string} cell
 */
export function meantCell(legal, cell) {
  const along = legal.filter(({ lane }) => lane?.includes(cell));
  return along.length === 1 ? along[0].touches[0] : cell;
}

/**
 * The moves that get a button: those that cannot be picked on the board, and those, such as a swap,
 * that are named by a word and not after the one cell that they touch.
 * @param {LegalMove[]} legal
 * @param {string[]} cells The names of the board's cells.
 */
export function movesOffTheBoard(legal, cells) {
  const drawn = new Set(cells);
  return legal.filter(
    ({ move, touches, lane }) =>
      touches.length === 0 ||
      touches.some((cell) => !drawn.has(cell)) ||
      (touches.length === 1 && !lane && /^[a-z]+$/i.test(move) && move !== touches[0]),
  );
}
