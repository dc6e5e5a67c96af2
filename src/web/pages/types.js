// The shapes of a position's picture, as `games/src/picture.rs` writes them. Types only.

/**
 * A board and what stands on it. Rows count from the top; columns are half a cell wide.
 * @typedef {object} Picture
 * @property {"square" | "hexagon"} shape
 * @property {Tile[]} cells
 * @property {Tray[]} [trays]
 * @property {Edge[]} [edges]
 * @property {Label[]} [labels]
 * @property {string} [legend]
 * @property {string} [note] For whoever is looking.
 * @property {string[]} [prompts] For the mover, before each cell is picked.
 */

/**
 * @typedef {object} Tile
 * @property {string} name
 * @property {number} column
 * @property {number} row
 * @property {boolean} [shaded]
 * @property {number} [height]
 * @property {Piece} [piece]
 * @property {string} [text]
 * @property {"check" | "must_move" | "win"} [mark]
 */

/** @typedef {{label: string, seat?: number, items: Item[]}} Tray */
/** @typedef {{name?: string, kind?: string, text?: string}} Item With no text, it is face down. */
/** @typedef {{kind: string, seat?: number, symbol: string}} Piece */
/** @typedef {"top" | "bottom" | "left" | "right"} Side */
/** @typedef {{side: Side, seat: number, symbol: string}} Edge */
/** @typedef {{text: string, side: Side, at: number}} Label */

/**
 * One position, ready to be shown.
 * @typedef {object} Frame
 * @property {Picture | null} picture
 * @property {unknown} state Shown as text when there is no picture.
 * @property {string[]} last The cells that the last move touched.
 * @property {number[] | null} [scores]
 */

export {};
