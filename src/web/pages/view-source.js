// Where the viewer's data comes from: the server, or the exported file that the page is in.

import { connect } from "./request.js";

/** @import {GameRow, RunSource} from "./view-types.js" */

const GAMES_A_PAGE = 50;

/** @param {Record<string, string>} filter */
const listAddress = (filter) => `#games?${new URLSearchParams(filter)}`;

/** @returns {RunSource} */
export function findRunSource() {
  const embedded = document.querySelector("script[data-holds=run]");
  return embedded ? fileSource(JSON.parse(embedded.textContent ?? "")) : serverSource();
}

/** @returns {RunSource} */
function serverSource() {
  const get = connect("The viewer does not answer. Start it again with: arbiter view");
  return {
    served: true,
    news: (known) => get(`run?revision=${known}`),
    crossTable: () => get("cross-table"),
    games: (filter) => get(`games?${filter}`),
    game: (game) => get(`games/${game}`),
    link: listAddress,
  };
}

/**
 * @param {{heading: import("./view-types.js").Heading, overview?: import("./view-types.js").Overview,
 *   cross_table: import("./view-types.js").CrossTable, rows: GameRow[]}} run
 * @returns {RunSource}
 */
function fileSource({ heading, overview, cross_table, rows }) {
  const replays = document.querySelectorAll("script[data-holds=game]");
  return {
    served: false,
    held: replays.length,
    news: async () => ({ revision: "", problem: null, live: null, heading, overview }),
    crossTable: async () => cross_table,
    games: async (filter) => pageOfRows(rows, filter),
    link: (filter) => (rows.some(rowFilter(filter)) ? listAddress(filter) : null),
    async game(game) {
      /** @param {GameRow} row */
      const isWanted = (row) => row.id === game?.toLowerCase() || row.number === Number(game);
      const at = game === undefined ? 0 : rows.findIndex(isWanted);
      if (!replays[at]) throw new Error(`Game ${game} is not in this file.`);
      return { ...JSON.parse(replays[at].textContent ?? ""), previous_id: rows[at - 1]?.id, next_id: rows[at + 1]?.id };
    },
  };
}

/**
 * @param {Record<string, string>} filter
 * @returns {(game: GameRow) => boolean}
 */
function rowFilter({ player, opponent, result, reason, fault }) {
  /** @type {(game: GameRow, seat: number) => boolean} */
  const fits = (game, seat) => {
    const draw = game.winner === null && game.reason !== "double_forfeit";
    const win = game.winner === seat;
    /** @type {Record<string, boolean>} */
    const is = { win, draw, loss: !win && !draw, first: game.winner === 0, second: game.winner === 1 };
    return (
      (!player || game.players[seat] === player) &&
      (!opponent || game.players[1 - seat] === opponent) &&
      (!result || is[result]) &&
      (!reason || game.reason === reason) &&
      (!fault || (fault === "any" ? game.faults[seat] !== null : game.faults[seat] === fault))
    );
  };
  return (game) => fits(game, 0) || fits(game, 1);
}

/**
 * Filters, sorts and pages an exported run's games, as `src/web/view/list.rs` does a served run's.
 * @param {GameRow[]} rows
 * @param {URLSearchParams} query
 */
function pageOfRows(rows, query) {
  const { order, page, ...filter } = Object.fromEntries(query);
  const games = rows.filter(rowFilter(filter));
  if (order === "latest") games.reverse();
  if (order === "longest") games.sort((a, b) => b.plies - a.plies);
  if (order === "shortest") games.sort((a, b) => a.plies - b.plies);
  const pages = Math.max(1, Math.ceil(games.length / GAMES_A_PAGE));
  const at = Math.min(pages, Math.max(1, Number(page) || 1));
  const shown = games.slice((at - 1) * GAMES_A_PAGE, at * GAMES_A_PAGE);
  return { total: games.length, page: at, pages, games: shown };
}
