// Picking a board's cells by a click or by the keyboard.

/** @import { BoardCell } from "./board.js" */
/** @import { Point } from "./geometry.js" */

/** @type {Record<string, Point | undefined>} */
const ARROW_KEYS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/**
 * Gives the cells one tab stop. A click leaves the focus off the board, so that the arrow keys stay
 * with the page until somebody tabs to it.
 * @param {Map<string, BoardCell>} cells
 * @param {(cell: string, isRepeat: boolean) => void} onPick A repeat is a double click's second.
 */
export function listenToCells(cells, onPick) {
  const all = [...cells.values()];
  let tabStop = all[Math.floor(all.length / 2)];
  // The x that up and down keep to, so that they do not drift across offset rows.
  let lane = tabStop.at.x;
  /** @param {BoardCell} cell */
  const stopAt = (cell) => {
    tabStop.node.setAttribute("tabindex", "-1");
    tabStop = cell;
    cell.node.setAttribute("tabindex", "0");
  };
  for (const [name, cell] of cells) {
    cell.node.setAttribute("tabindex", cell === tabStop ? "0" : "-1");
    cell.node.addEventListener("mousedown", (event) => {
      event.preventDefault();
      /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    });
    cell.node.addEventListener("click", ({ detail }) => {
      stopAt(cell);
      lane = cell.at.x;
      onPick(name, detail > 1);
    });
    cell.node.addEventListener("keydown", (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      const heading = ARROW_KEYS[event.key];
      if (heading) {
        const from = heading.y ? { x: lane, y: cell.at.y } : cell.at;
        stopAt(nextCell(all, from, heading) ?? cell);
        tabStop.node.focus({ preventScroll: true });
        if (heading.x) lane = tabStop.at.x;
      } else if (event.key === "Enter" || event.key === " ") {
        onPick(name, event.repeat);
      } else {
        return;
      }
      event.preventDefault();
    });
  }
}

/**
 * The nearest cell along the row, or in the next row up or down.
 * @param {BoardCell[]} cells
 * @param {Point} from
 * @param {Point} heading
 * @returns {BoardCell | undefined}
 */
function nextCell(cells, from, heading) {
  /** @param {BoardCell} cell */
  const ahead = ({ at }) =>
    heading.y
      ? (at.y - from.y) * heading.y > 0
      : at.y === from.y && (at.x - from.x) * heading.x > 0;
  /** @type {(cell: BoardCell, axis: "x" | "y") => number} */
  const gap = ({ at }, axis) => Math.abs(at[axis] - from[axis]);
  return cells
    .filter(ahead)
    .sort((a, b) => gap(a, "y") - gap(b, "y") || gap(a, "x") - gap(b, "x"))[0];
}
