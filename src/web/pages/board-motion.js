// Pieces that leave their cells: gliding after a move, and following a drag.

import { svg } from "./dom.js";

/** @import { BoardCell } from "./board.js" */
/** @import { Point } from "./geometry.js" */
/** @import { Frame, Tile } from "./types.js" */

/**
 * @typedef {object} DragHandlers
 * @property {(cell: string) => boolean} canDrag
 * @property {(cell: string) => void} onDrag
 * @property {(cell: string | null) => void} onDrop Off the board there is no cell.
 */

const GLIDE_MS = 180;
/** A pointer that has gone less far than this, in pixels, is still clicking. */
const DRAG_THRESHOLD = 6;

/** @param {Point} point */
const shiftedTo = ({ x, y }) => `translate(${x}px, ${y}px)`;

/**
 * Has a copy of the piece on `cell` stand in for it above all the cells.
 * @param {BoardCell} cell
 */
function liftPiece({ node }) {
  const copy = svg("g", { class: "lifted", "aria-hidden": "true" }, node.querySelector(":scope > .piece")?.cloneNode(true));
  node.ownerSVGElement?.append(copy);
  node.toggleAttribute("data-lifted", true);
  const putBack = () => {
    copy.remove();
    node.toggleAttribute("data-lifted", false);
  };
  return { copy, putBack };
}

/**
 * The cells that pieces have left and reached, as far as two pictures tell.
 * @param {Tile[]} before
 * @param {Frame} after
 * @returns {[string, string][]}
 */
function journeys(before, { picture, last }) {
  /** @param {Tile | undefined} tile */
  const look = (tile) => tile?.piece && `${tile.piece.seat} ${tile.piece.kind}`;
  /** @type {(tiles: Tile[], others: Tile[]) => Tile[]} */
  const onlyIn = (tiles, others) => tiles.filter((tile, at) => tile.piece && look(tile) !== look(others[at]));
  const [left, reached] = [onlyIn(before, picture?.cells ?? []), onlyIn(picture?.cells ?? [], before)];
  return reached.flatMap((to) => {
    const alike = left.filter((from) => look(from) === look(to));
    // A piece may become another on its way.
    const from = alike.length === 1 ? alike[0] : to.name === last[1] && left.find(({ name }) => name === last[0]);
    return from ? [[from.name, to.name]] : [];
  });
}

/**
 * Has the pieces of `frame`, which is drawn, glide from where they were `before`.
 * @param {Map<string, BoardCell>} cells
 * @param {Tile[]} before
 * @param {Frame} frame
 * @returns {() => void} Puts them down at once.
 */
export function glidePieces(cells, before, frame) {
  const isWanted = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  const landings = (isWanted ? journeys(before, frame) : []).flatMap((names) => {
    const [from, to] = names.map((name) => cells.get(name));
    if (!from || !to) return [];
    const { copy, putBack } = liftPiece(to);
    const flight = copy.animate({ transform: [shiftedTo(from.at), shiftedTo(to.at)] }, { duration: GLIDE_MS, easing: "ease-out", fill: "both" });
    const land = () => {
      flight.onfinish = null;
      putBack();
    };
    flight.onfinish = land;
    return [land];
  });
  return () => landings.forEach((land) => land());
}

/**
 * @param {SVGSVGElement} root
 * @param {Map<string, BoardCell>} cells
 * @param {DragHandlers} handlers
 */
export function listenToDrags(root, cells, { canDrag, onDrag, onDrop }) {
  /** @type {{name: string, cell: BoardCell, start: PointerEvent, piece?: ReturnType<typeof liftPiece>} | null} */
  let drag = null;
  /** @param {Element | null} element */
  const cellOf = (element) => element?.closest(".cell")?.getAttribute("data-cell") ?? null;

  root.addEventListener("pointerdown", (start) => {
    const name = cellOf(/** @type {Element} */ (start.target)) ?? "";
    const cell = cells.get(name);
    if (!drag?.piece) drag = cell && start.button === 0 && canDrag(name) ? { name, cell, start } : null;
  });
  root.addEventListener("pointermove", ({ pointerId, buttons, clientX, clientY }) => {
    if (drag?.start.pointerId !== pointerId || !buttons) return;
    if (!drag.piece) {
      if (Math.hypot(clientX - drag.start.clientX, clientY - drag.start.clientY) < DRAG_THRESHOLD) return;
      onDrag(drag.name);
      // The board then gets the click that ends the drag, and no cell does.
      root.setPointerCapture(pointerId);
      drag.piece = liftPiece(drag.cell);
    }
    const at = new DOMPoint(clientX, clientY).matrixTransform(root.getScreenCTM()?.inverse());
    drag.piece.copy.style.transform = shiftedTo(at);
  });
  /** @param {PointerEvent} event */
  function release({ type, pointerId, clientX, clientY }) {
    if (drag?.start.pointerId !== pointerId) return;
    const { piece } = drag;
    drag = null;
    piece?.putBack();
    if (piece) onDrop(type === "pointerup" ? cellOf(document.elementFromPoint(clientX, clientY)) : null);
  }
  root.addEventListener("pointerup", release);
  root.addEventListener("pointercancel", release);
}
