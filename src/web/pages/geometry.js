// Where a picture's cells, edges and labels go. A cell is 100 units wide.

/** @import { Label, Picture, Side, Tile } from "./types.js" */

/** @typedef {{x: number, y: number}} Point */

/**
 * @typedef {object} Layout
 * @property {string} viewBox
 * @property {Tile[][]} rows From the picture's top, each from its left.
 * @property {(tile: Tile) => Point} centre
 * @property {{text: string, at: Point}[]} labels
 * @property {{seat: number, outline: Point[], marks: Point[]}[]} edges
 */

/** How far an edge's band reaches beyond the centres of its cells, in cells. */
const EDGE_REACH = 0.98;

/**
 * A cell's outline around the origin, as a path.
 * @param {Picture["shape"]} shape
 * @param {number} scale
 */
export function cellOutline(shape, scale) {
  const half = 50 * scale;
  if (shape !== "hexagon") return `M${-half} ${-half}H${half}V${half}H${-half}Z`;
  const rise = half / Math.sqrt(3);
  return `M0 ${-2 * rise}L${half} ${-rise}V${rise}L0 ${2 * rise}L${-half} ${rise}V${-rise}Z`;
}

/**
 * @param {Picture} picture A picture with at least one cell.
 * @param {boolean} flipped Whether the board is seen from the other side of the table.
 * @returns {Layout}
 */
export function layOut(picture, flipped) {
  const turn = flipped ? -1 : 1;
  const pitch = picture.shape === "hexagon" ? 50 * Math.sqrt(3) : 100;
  /** @param {{column: number, row: number}} place */
  const centre = ({ column, row }) => ({ x: turn * 50 * column, y: turn * pitch * row });

  const rows = rowsOf(picture.cells);
  const [top, bottom] = [rows[0], rows[rows.length - 1]];
  /** @type {Record<Side, Tile[]>} */
  const along = {
    top,
    bottom,
    left: rows.map((row) => row[0]),
    right: rows.map((row) => row[row.length - 1]),
  };
  const banded = Boolean(picture.edges?.length);
  // Columns gained with each row down. Bands and the labels beyond them follow this slant.
  const slant = banded ? (bottom[0].column - top[0].column) / (bottom[0].row - top[0].row || 1) : 0;
  /** @type {(place: {column: number, row: number}, across: number, down: number) => Point} */
  const beside = ({ column, row }, across, down) =>
    centre({ column: column + 2 * across + slant * down, row: row + down });
  /** @type {Record<Side, [number, number]>} */
  const outward = { top: [0, -1], bottom: [0, 1], left: [-1, 0], right: [1, 0] };

  const edges = (picture.edges ?? []).map(({ side, seat }) => {
    const tiles = along[side];
    const [first, last] = [tiles[0], tiles[tiles.length - 1]];
    const [across, down] = outward[side];
    const outline = [
      centre(first),
      beside(first, (across || -1) * EDGE_REACH, (down || -1) * EDGE_REACH),
      beside(last, (across || 1) * EDGE_REACH, (down || 1) * EDGE_REACH),
      centre(last),
    ];
    // One mark in each notch between neighbours.
    const slide = -slant * 0.35 * (across || down);
    const marks = tiles.slice(1).map((tile) => {
      const step = slide - 0.5;
      return beside(tile, across ? across * 0.7 : step, down ? down * 0.7 : step);
    });
    return { seat, outline, marks };
  });

  const gap = banded ? 1.36 : picture.shape === "hexagon" ? 0.92 : 0.72;
  const shown = flipped ? ["top", "right"] : ["bottom", "left"];
  /** @param {Label} label */
  const placeLabel = ({ text, side, at }) => {
    const [across, down] = outward[side];
    const place = down
      ? { column: at, row: along[side][0].row }
      : along[side].find((tile) => tile.row === at);
    return place ? [{ text, at: beside(place, across * gap, down * gap) }] : [];
  };
  const labels = (picture.labels ?? [])
    .filter(({ side }) => shown.includes(side))
    .flatMap(placeLabel);

  const viewBox = boundingBox([
    [picture.cells.map(centre), picture.shape === "hexagon" ? 62 : 54],
    [edges.flatMap(({ outline }) => outline), 6],
    [labels.map(({ at }) => at), 22],
  ]);
  return { viewBox, rows, centre, labels, edges };
}

/** @param {Tile[]} cells */
function rowsOf(cells) {
  /** @type {Map<number, Tile[]>} */
  const rows = new Map();
  for (const tile of [...cells].sort((a, b) => a.row - b.row || a.column - b.column)) {
    rows.set(tile.row, [...(rows.get(tile.row) ?? []), tile]);
  }
  return [...rows.values()];
}

/** @param {[Point[], number][]} groups Points, and the room that each of them needs. */
function boundingBox(groups) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [points, room] of groups) {
    for (const { x, y } of points) {
      [left, right] = [Math.min(left, x - room), Math.max(right, x + room)];
      [top, bottom] = [Math.min(top, y - room), Math.max(bottom, y + room)];
    }
  }
  return `${left} ${top} ${right - left} ${bottom - top}`;
}
