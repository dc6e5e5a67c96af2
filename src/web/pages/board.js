// Draws a board from a position's picture, and lets a person pick cells by pointer or keyboard.

import { listenToCells } from "./board-keys.js";
import { glidePieces, listenToDrags } from "./board-motion.js";
import { el, fill, setAttributes, svg } from "./dom.js";
import { cellOutline, layOut } from "./geometry.js";
import { drawBuilding, drawPiece, drawSeatMark } from "./pieces.js";
import { createTrays } from "./trays.js";

/** @import { DragHandlers } from "./board-motion.js" */
/** @import { Layout, Point } from "./geometry.js" */
/** @import { Frame, Picture, Piece, Tile } from "./types.js" */

/**
 * @typedef {object} BoardMarks
 * @property {string[]} [selectable] Cells that can begin a move, marked lightly.
 * @property {string[]} [selected] Cells picked so far, in order.
 * @property {string[]} [targets] Cells that can come next, marked boldly.
 * @property {string[]} [lanes] Cells that stand for one of those, and get no mark.
 * @property {boolean} [glide] Whether this is the position next to the last that was shown.
 * @property {boolean} [flipped] Whether the board is turned half way round.
 * @property {number | null} [near] The seat whose trays go below the board. The other's go above.
 * @property {readonly string[]} [seats] The seats' names, for a screen reader.
 */

/** @typedef {{node: SVGGElement, at: Point, drawn: string}} BoardCell */

/** @typedef {DragHandlers & {onPick: (cell: string, isRepeat: boolean) => void}} BoardHandlers */

const MARK_WORDS = { check: "in danger", must_move: "must move", win: "part of the win" };

/** Up to this many empty cells that begin a move are marked as boldly as targets are. */
const FEW_CELLS = 8;

/**
 * A board that fills `container`. With `handlers` it has one tab stop; without, it leaves the
 * keyboard to its page.
 * @param {Element} container
 * @param {BoardHandlers} [handlers]
 * @returns {{show: (frame: Frame, marks?: BoardMarks) => void}}
 */
export function createBoard(container, handlers) {
  /** @type {Map<string, BoardCell>} */
  let cells = new Map();
  let builtFor = "";
  /** @type {Tile[]} */
  let shown = [];
  let land = () => {};
  const [above, middle, below] = ["trays", "cells", "trays"].map((name) => el("div", { class: name }));
  const [farTrays, nearTrays] = [above, below].map((box) => createTrays(box, handlers?.onPick));
  fill(container, el("div", { class: "picture" }, above, middle, below));

  /** @type {(frame: Frame, marks?: BoardMarks) => void} */
  function show(frame, marks = {}) {
    const { picture, state, last } = frame;
    const { selectable = [], selected = [], targets = [], lanes = [], seats = [], flipped = false } = marks;
    const trays = picture?.trays ?? [];
    const farSeat = 1 - (marks.near ?? Number(flipped));
    const far = trays.filter(({ seat }) => seat === farSeat && picture?.cells.length);
    const itemMarks = { last, selectable, selected, target: targets };
    farTrays.show(far, itemMarks);
    nearTrays.show(trays.filter((tray) => !far.includes(tray)), itemMarks);
    if (!picture?.cells.length) {
      builtFor = "";
      fill(middle, !trays.length && el("pre", { class: "board-text", tabindex: 0 }, JSON.stringify(state, null, 2)));
      return;
    }
    // The elements outlive a move, so that the focus stays where it is.
    const places = picture.cells.map(({ name, column, row }) => [name, column, row]);
    const plan = JSON.stringify([picture.shape, picture.edges, picture.labels, places, flipped]);
    const before = plan === builtFor ? shown : picture.cells;
    if (plan !== builtFor) {
      builtFor = plan;
      cells = buildBoard(middle, picture, layOut(picture, flipped), handlers);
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
        lane: lanes.includes(tile.name),
        bold: targets.includes(tile.name) || (!tile.piece && selectable.length <= FEW_CELLS),
        ghost: selected.length > 1 && selected.at(-1) === tile.name ? carried : undefined,
        owner: seats[tile.piece?.seat ?? -1],
      });
    }
    shown = picture.cells;
    if (JSON.stringify(before) === JSON.stringify(shown)) return;
    land();
    land = marks.glide ? glidePieces(cells, before, frame) : () => {};
  }

  return { show };
}

/**
 * Puts everything but the cells' contents into `container`.
 * @param {Element} container
 * @param {Picture} picture
 * @param {Layout} layout
 * @param {BoardHandlers | undefined} handlers
 */
function buildBoard(container, picture, layout, handlers) {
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
      "aria-readonly": !handlers && "true",
      "aria-label": handlers ? "Board. The arrow keys move, and Enter picks a cell." : "Board",
    },
    svg("g", { "aria-hidden": "true" }, edges, labels),
    rows,
  );
  root.classList.toggle("banded", edges.length > 0);
  if (handlers) {
    listenToCells(cells, handlers.onPick);
    listenToDrags(root, cells, handlers);
  }
  fill(container, root);
  return cells;
}

/**
 * @typedef {object} CellLook
 * @property {boolean} last
 * @property {boolean} selectable
 * @property {boolean} selected
 * @property {boolean} target
 * @property {boolean} lane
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
  const { piece, height, shaded, text, mark } = tile;
  const { last, selectable, selected, target, lane, bold, ghost } = look;
  const flags = { shaded, plot: height !== undefined, last, selectable, selected, target, lane, bold };
  const classes = Object.entries(flags).flatMap(([name, on]) => (on ? [name] : []));
  setAttributes(cell.node, {
    class: ["cell", ...classes].join(" "),
    "data-mark": mark ?? "none",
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
    mark && mark !== "win" && svg("circle", { class: "glow", r: 46 }),
    height !== undefined && drawBuilding(height, piece?.kind === "dome"),
    piece && drawPiece(piece, height),
    Boolean(text) && drawCellText(text ?? "", Boolean(piece)),
    ghost && svg("g", { class: "ghost" }, drawPiece(ghost, height)),
    (last || selected) && outline("frame", 0.93),
    mark === "win" && svg("circle", { class: "laurel", r: 42 }),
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
function describeCell({ name, piece, height, text, mark }, { owner, last, selectable, target }) {
  const seat = owner ?? ["first seat's", "second seat's"][piece?.seat ?? -1];
  const occupant = piece && (seat && seat !== piece.kind ? `${seat} ${piece.kind}` : piece.kind);
  return [
    name,
    height !== undefined && `level ${height}`,
    occupant ?? (!text && "empty"),
    text,
    mark && MARK_WORDS[mark],
    last && "last move",
    (selectable || target) && "can be picked",
  ]
    .filter(Boolean)
    .join(", ");
}
