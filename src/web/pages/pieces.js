// The drawings of pieces and buildings, each centred in a cell 100 units wide.

import { svg } from "./dom.js";

/** @import { Piece } from "./types.js" */

const CHESS_FOOT = "M-27 38v-4q0-7 7-7h40q7 0 7 7v4z";

/**
 * Each chessman's solid parts, back to front, and the lines engraved on them.
 * @type {Map<string, {parts: string[], lines?: string}>}
 */
const CHESSMEN = new Map(
  Object.entries({
    pawn: {
      parts: [
        "M-7-3C-7 11-11 20-18 28h36C11 20 7 11 7-3z",
        "M-11-9h22a3.5 3.5 0 0 1 0 7h-22a3.5 3.5 0 0 1 0-7z",
        "M-6-9a12.5 12.5 0 1 1 12 0z",
        "M-23 38v-4q0-7 7-7h32q7 0 7 7v4z",
      ],
    },
    rook: {
      parts: [
        "M-14-11h28l4 38h-36z",
        "M-23-34h11v8h6.5v-8h11v8h6.5v-8h11v16l-8 8h-30l-8-8z",
        CHESS_FOOT,
      ],
      lines: "M-17-18h34M-12 20h24",
    },
    knight: {
      parts: [
        "M-18 27C-18 14-4 9-2-4C-7 0-12 0-16 2L-22 8Q-26 10-30 6Q-35 2-32-3L-19-23Q-16-28-11-29L-10-39L-1-31C20-29 27-4 23 27z",
        CHESS_FOOT,
      ],
      lines: "M-14-17l2-2M-27 0l.5-.5M5-22C15-15 17 2 16 20",
    },
    bishop: {
      parts: [
        "M-8 12Q-9 21-17 27h34Q9 21 8 12z",
        "M0-31C-20-16-22-2-11 9h22C22-2 20-16 0-31z",
        "M-13 8h26a3.5 3.5 0 0 1 0 7h-26a3.5 3.5 0 0 1 0-7z",
        "M0-30a5 5 0 1 1 .1 0z",
        CHESS_FOOT,
      ],
      lines: "M7-16L-1-4",
    },
    queen: {
      parts: [
        "M-19 27L-32-17L-17 1L-16-27L-6-3L0-31L6-3L16-27L17 1L32-17L19 27z",
        "M-33-15a4.5 4.5 0 1 1 .1 0zM33-15a4.5 4.5 0 1 1 .1 0z",
        "M-16-24a4.5 4.5 0 1 1 .1 0zM16-24a4.5 4.5 0 1 1 .1 0zM0-29a4.5 4.5 0 1 1 .1 0z",
        CHESS_FOOT,
      ],
      lines: "M-16 18Q0 13 16 18",
    },
    king: {
      parts: [
        "M-3-42h6v6h6v6h-6v11h-6v-11h-6v-6h6z",
        "M0-22C-11-22-12-9-5 6h10C12-9 11-22 0-22z",
        "M-19 27C-20 14-32 8-32-3C-32-17-9-20 0 1C9-20 32-17 32-3C32 8 20 14 19 27z",
        CHESS_FOOT,
      ],
      lines: "M0 3v11M-15 19Q0 13 15 19",
    },
  }),
);

/** How tall one level of a building is. */
const STOREY = 15;
/** Where a building meets the ground. */
const GROUND = 44;

/**
 * A piece. One of an unknown kind is a counter that bears its symbol.
 * @param {Piece} piece
 * @param {number} [height] The height of the building that it stands on, in a game that builds.
 */
export function drawPiece(piece, height) {
  const owner = piece.seat === 0 || piece.seat === 1 ? `seat-${piece.seat}` : "unowned";
  const chessman = CHESSMEN.get(piece.kind);
  if (chessman) {
    return svg(
      "g",
      { class: `piece chessman ${owner}` },
      chessman.parts.map((d) => svg("path", { d })),
      chessman.lines && svg("path", { class: "engraved", d: chessman.lines }),
    );
  }
  /** @type {(kind: string, ...parts: SVGElement[]) => SVGGElement} */
  const group = (kind, ...parts) => svg("g", { class: `piece ${kind} ${owner}` }, parts);
  switch (piece.kind) {
    case "stone":
      return group("stone", svg("circle", { r: 38 }), drawSeatMark(piece.seat ?? 0, 14));
    case "block":
      return group("block", ...blockParts());
    case "cat":
      return group("cat", ...catParts());
    case "worker":
      return group("worker", drawWorker(piece, height));
    case "dome":
      return group("dome", drawDome(height ?? 1));
    default:
      return group("counter", counterShape(piece.seat), svg("text", {}, piece.symbol));
  }
}

/**
 * A piece on its own, as decoration.
 * @param {Piece} piece
 */
export function pieceIcon(piece) {
  const attributes = { class: "piece-icon", viewBox: "-56 -56 112 112", "aria-hidden": "true" };
  return svg("svg", attributes, drawPiece(piece));
}

/**
 * The mark that tells the seats apart without colour: a cross for the first, a ring for the second.
 * @param {number} seat
 * @param {number} radius
 */
export function drawSeatMark(seat, radius) {
  const attributes = { class: "seat-mark", "stroke-width": radius / 2 };
  if (seat === 1) return svg("circle", { ...attributes, r: radius * 1.1 });
  const d = `M${-radius} ${-radius}L${radius} ${radius}M${radius} ${-radius}L${-radius} ${radius}`;
  return svg("path", { ...attributes, d });
}

/**
 * A building seen from the side, with its height as a numeral. A dome is its top level.
 * @param {number} height
 * @param {boolean} domed
 */
export function drawBuilding(height, domed) {
  const storeys = Array.from({ length: Math.min(height - Number(domed), 3) }, (_, level) => {
    const [half, y] = [42 - 8 * level, GROUND - STOREY * (level + 1)];
    const windows = Array.from({ length: level + 1 }, (_, index) => 14 * index - 7 * level - 3);
    return [
      svg("rect", { x: -half, y, width: 2 * half, height: STOREY, rx: 1.5 }),
      svg("path", { d: windows.map((x) => `M${x} ${y + 12}v-5a3 3 0 0 1 6 0v5z`).join("") }),
    ];
  });
  const numeral = height > 0 && !domed && svg("text", { x: -36, y: -33 }, height);
  return svg("g", { class: "building" }, storeys.flat(), numeral);
}

/** @param {number | undefined} seat */
function counterShape(seat) {
  if (seat === 1) return svg("rect", { x: -32, y: -32, width: 64, height: 64, rx: 12 });
  return svg("circle", { r: 36 });
}

function blockParts() {
  return [
    svg("path", { d: "M0-50L43-25V25L0 50L-43 25V-25z" }),
    svg("path", { class: "mortar", d: "M-42-15h84M-42 15h84M0-15v30M-20-15v-22M20-15v-22" }),
    svg("path", { class: "mortar", d: "M-20 15v22M20 15v22" }),
  ];
}

function catParts() {
  const body = "M-20 40C-29 26-22 6-13-3H9C19 6 25 26 17 40z";
  const head = "M-25-19L-25-47L-10-35Q-2-37 6-35L21-47L21-19C22 6-26 6-25-19z";
  const eyes = "M-19-20q6-8 13 1q-8 6-13-1zM15-20q-6-8-13 1q8 6 13-1z";
  return [
    svg("path", { class: "tail", d: "M14 35C40 37 39 20 33 11S31-5 37-8" }),
    svg("path", { d: body }),
    svg("path", { d: head }),
    svg("path", { class: "eyes", d: eyes }),
    svg("path", { class: "pupils", d: "M-12-22v5M8-22v5" }),
    svg("path", { class: "nose", d: "M-5-12h6l-3 4z" }),
    svg("path", { class: "whiskers", d: "M-11-9l-11 1M7-9l11 1M-8 38V23M5 38V23" }),
  ];
}

/**
 * The first seat's worker is round and the second's is angular.
 * @param {Piece} piece
 * @param {number} [height]
 */
function drawWorker(piece, height = 0) {
  const level = Math.min(height, 3);
  const round = "M-16 0C-17-18-11-28 0-28S17-18 16 0zM0-27a9 9 0 1 1 .1 0z";
  const angular = "M-11 0L-17-27H17L11 0zM0-26L-10-36L0-46L10-36z";
  const transform = `translate(0 ${GROUND - STOREY * level - 1}) scale(${1.66 - 0.21 * level})`;
  return svg(
    "g",
    { transform },
    svg("path", { d: piece.seat === 1 ? angular : round }),
    svg("text", { y: -12.5 }, piece.symbol),
  );
}

/** @param {number} height The building's height, the dome included. */
function drawDome(height) {
  const base = GROUND - STOREY * Math.max(0, Math.min(height - 1, 3));
  return svg(
    "g",
    { transform: `translate(0 ${base})` },
    svg("path", { d: "M-25 0a25 28 0 0 1 50 0z" }),
    svg("path", { class: "finial", d: "M0-29v-9" }),
    svg("path", { class: "gleam", d: "M-16-8q2-10 11-13" }),
  );
}
