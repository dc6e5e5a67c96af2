// Draws a board from a position's picture, and lets a person pick cells by pointer or keyboard.

import { el, fill, setAttributes, svg } from "./dom.js";
import { cellOutline, layOut } from "./geometry.js";
import { drawBuilding, drawPiece, drawSeatMark } from "./pieces.js";
import { createTrays } from "./trays.js";

/** @import { Layout, Point } from "./geometry.js" */
/** @import { Frame, Picture, Piece, Tile } from "./types.js" */

/**
 * @typedef {object} BoardMarks
 * @property {string[]} [selectable] Cells that can begin a move, marked lightly.
 * @property {string[]} [selected] Cells picked so far, in order.
 * @property {string[]} [targets] Cells that can come next, marked boldly.
 * @property {boolean} [flipped] Whether the board is turned half way round.
 * @property {number | null} [near] The seat whose trays go below the board. The other's go above.
 * @property {readonly string[]} [seats] The seats' names, for a screen reader.
 */

/** @typedef {{node: SVGGElement, at: Point, drawn: string}} BoardCell */

/** Up to this many empty cells that begin a move are marked as boldly as targets are. */
const FEW_CELLS = 8;

/** @type {Record<string, Point | undefined>} */
const ARROW_KEYS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/**
 * A board that fills `container`. With `onPick`, which is called with each picked cell, it has
 * one tab stop; without, it leaves the keyboard to its page.
 * @param {Element} container
 * @param {{onPick?: (cell: string) => void}} [handlers]
 * @returns {{show: (frame: Frame, marks?: BoardMarks) => void}}
 */
export function createBoard(container, { onPick } = {}) {
  /** @type {Map<string, BoardCell>} */
  let cells = new Map();
  let builtFor = "";
  const [above, middle, below] = ["trays", "cells", "trays"].map((name) => el("div", { class: name }));
  const [farTrays, nearTrays] = [above, below].map((box) => createTrays(box, onPick));
  fill(container, el("div", { class: "picture" }, above, middle, below));

  /** @type {(frame: Frame, marks?: BoardMarks) => void} */
  function show({ picture, state, last }, marks = {}) {
    const { selectable = [], selected = [], targets = [], seats = [], flipped = false } = marks;
    const trays = picture?.trays ?? [];
    const farSeat = 1 - (marks.near ?? Number(flipped));
    const far = trays.filter(({ seat }) => seat === farSeat && picture?.cells.length);
    const itemMarks = { last, selectable, selected, target: targets };
    farTrays.show(far, itemMarks);
    nearTrays.show(trays.filter((tray) => !far.includes(tray)), itemMarks);
    if (!picture?.cells.length) {
      builtFor = "";
      fill(middle, !trays.length && el("pre", { class: "board-text" }, JSON.stringify(state, null, 2)));
      return;
    }
    // The elements outlive a move, so that the focus stays where it is.
    const places = picture.cells.map(({ name, column, row }) => [name, column, row]);
    const plan = JSON.stringify([picture.shape, picture.edges, picture.labels, places, flipped]);
    if (plan !== builtFor) {
      builtFor = plan;
      cells = buildBoard(middle, picture, layOut(picture, flipped), onPick);
    }
    const carried = picture.cells.find(({ name }) => name === selected[0])?.piece;
    for (const tile of picture.cells) {
      const cell = cells.get(tile.name);
      if (!cell) continue;
      paintCell(cell, picture.shape, tile, {
        last: last.includes(tile.name),
        selectable: selectable.includes(tile.name),
        selected: selected.includes(tile.name),
        target: targets.includes(tile.name),
        bold: targets.includes(tile.name) || (!tile.piece && selectable.length <= FEW_CELLS),
        ghost: selected.length > 1 && selected.at(-1) === tile.name ? carried : undefined,
        owner: seats[tile.piece?.seat ?? -1],
      });
    }
  }

  return { show };
}

/**
 * Puts everything but the cells' contents into `container`.
 * @param {Element} container
 * @param {Picture} picture
 * @param {Layout} layout
 * @param {((cell: string) => void) | undefined} onPick
 */
function buildBoard(container, picture, layout, onPick) {
  /** @type {Map<string, BoardCell>} */
  const cells = new Map();
  /** @param {Point} point */
  const moveTo = ({ x, y }) => `translate(${x} ${y})`;
  const rows = layout.rows.map((row) => {
    const nodes = row.map((tile) => {
      const at = layout.centre(tile);
      const node = svg("g", { role: "gridcell", "data-cell": tile.name, transform: moveTo(at) });
      cells.set(tile.name, { node, at, drawn: "" });
      return node;
    });
    return svg("g", { role: "row" }, nodes);
  });
  const edges = layout.edges.map(({ seat, outline, marks }) =>
    svg(
      "g",
      { class: `edge seat-${seat}` },
      svg("polygon", { points: outline.map(({ x, y }) => `${x},${y}`).join(" ") }),
      marks.map((at) => svg("g", { transform: moveTo(at) }, drawSeatMark(seat, 8))),
    ),
  );
  const labels = layout.labels.map(({ text, at }) => svg("text", { class: "label", ...at }, text));
  const root = svg(
    "svg",
    {
      class: `board ${picture.shape === "hexagon" ? "hexagons" : "squares"}`,
      viewBox: layout.viewBox,
      role: "grid",
      "aria-readonly": !onPick && "true",
      "aria-label": onPick ? "Board. The arrow keys move, and Enter picks a cell." : "Board",
    },
    svg("g", { "aria-hidden": "true" }, edges, labels),
    rows,
  );
  root.classList.toggle("banded", edges.length > 0);
  if (onPick) listenToCells(cells, onPick);
  fill(container, root);
  return cells;
}

/**
 * @param {Map<string, BoardCell>} cells
 * @param {(cell: string) => void} onPick
 */
function listenToCells(cells, onPick) {
  const all = [...cells.values()];
  let tabStop = all[Math.floor(all.length / 2)];
  // The x that up and down keep to, so that they do not drift across offset rows.
  let lane = tabStop.at.x;
  /** @param {BoardCell} cell */
  const focusOn = (cell) => {
    tabStop.node.setAttribute("tabindex", "-1");
    tabStop = cell;
    cell.node.setAttribute("tabindex", "0");
    cell.node.focus({ preventScroll: true });
  };
  for (const [name, cell] of cells) {
    cell.node.setAttribute("tabindex", cell === tabStop ? "0" : "-1");
    cell.node.addEventListener("click", () => {
      focusOn(cell);
      lane = cell.at.x;
      onPick(name);
    });
    cell.node.addEventListener("keydown", (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      const heading = ARROW_KEYS[event.key];
      if (heading) {
        const from = heading.y ? { x: lane, y: cell.at.y } : cell.at;
        focusOn(nextCell(all, from, heading) ?? cell);
        if (heading.x) lane = tabStop.at.x;
      } else if (event.key === "Enter" || event.key === " ") {
        onPick(name);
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

/**
 * @typedef {object} CellLook
 * @property {boolean} last
 * @property {boolean} selectable
 * @property {boolean} selected
 * @property {boolean} target
 * @property {boolean} bold Whether the cell's mark, if any, is large.
 * @property {Piece | undefined} ghost The piece in hand, shown where it is going.
 * @property {string | undefined} owner The name of the seat that owns the cell's piece.
 */

/**
 * @param {BoardCell} cell
 * @param {Picture["shape"]} shape
 * @param {Tile} tile
 * @param {CellLook} look
 */
function paintCell(cell, shape, tile, look) {
  const drawn = JSON.stringify([tile, look]);
  if (drawn === cell.drawn) return;
  cell.drawn = drawn;
  const { piece, height, shaded, text } = tile;
  const { last, selectable, selected, target, bold, ghost } = look;
  const flags = { shaded, plot: height !== undefined, last, selectable, selected, target, bold };
  const classes = Object.entries(flags).flatMap(([name, on]) => (on ? [name] : []));
  setAttributes(cell.node, {
    class: ["cell", ...classes].join(" "),
    "aria-label": describeCell(tile, look),
    "aria-selected": String(selected),
  });
  /** @type {(name: string, scale: number) => SVGElement} */
  const outline = (name, scale) => svg("path", { class: name, d: cellOutline(shape, scale) });
  const isTaken = Boolean(piece || text);
  const hint = bold ? { r: isTaken ? 43 : 14 } : isTaken ? { r: 6, cx: 37, cy: -37 } : { r: 6 };
  fill(
    cell.node,
    outline("ground", 1),
    (last || selected) && outline("wash", 1),
    height !== undefined && drawBuilding(height, piece?.kind === "dome"),
    piece && drawPiece(piece, height),
    Boolean(text) && drawCellText(text ?? "", Boolean(piece)),
    ghost && svg("g", { class: "ghost" }, drawPiece(ghost, height)),
    (last || selected) && outline("frame", 0.93),
    (target || selectable) && svg("circle", { class: isTaken && bold ? "ring" : "dot", ...hint }),
    outline("focus-halo", 0.86),
    outline("focus", 0.86),
  );
}

/**
 * A cell's text, as large as fits: in the middle, or at the foot of a piece.
 * @param {string} text
 * @param {boolean} hasPiece
 */
function drawCellText(text, hasPiece) {
  const size = Math.min(hasPiece ? 28 : 44, 125 / [...text].length);
  const look = { class: hasPiece ? "cell-text over" : "cell-text", "font-size": size };
  return svg("text", { ...look, y: hasPiece ? 33 : 0 }, text);
}

/**
 * What a screen reader says of a cell: "e2, white pawn, can be picked".
 * @param {Tile} tile
 * @param {CellLook} look
 */
function describeCell({ name, piece, height, text }, { owner, last, selectable, target }) {
  const seat = owner ?? ["first seat's", "second seat's"][piece?.seat ?? -1];
  const occupant = piece && (seat && seat !== piece.kind ? `${seat} ${piece.kind}` : piece.kind);
  return [
    name,
    height !== undefined && `level ${height}`,
    occupant ?? (!text && "empty"),
    text,
    last && "last move",
    (selectable || target) && "can be picked",
  ]
    .filter(Boolean)
    .join(", ");
}
