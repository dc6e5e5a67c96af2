// The leaderboard, and the terms that the ladder is played on.

import { el } from "./dom.js";
import { createPanel, dataTable, formatRating, playerLink } from "./ladder-words.js";
import { setAddress } from "./view-address.js";
import { emptyNote, formatPercent, grouped, labelled, titledCard } from "./view-parts.js";
import { createSearch } from "./view-search.js";

/** @import {BoardRow, Ladder} from "./ladder-types.js" */
/** @import {ViewScreen} from "./view-types.js" */

/** A longer leaderboard has a search box. */
const ROWS_WITHOUT_SEARCH = 12;

/**
 * @param {Ladder} ladder
 * @param {URLSearchParams} query Its search.
 * @returns {ViewScreen}
 */
export function leaderboardScreen(ladder, query) {
  const { anchor, terms } = ladder.board.heading;
  const table = createPanel();
  const search = createSearch(query, "find", () => {
    setAddress("leaderboard", query);
    update();
  });
  const tools = el("div", { class: "tools" }, labelled("Find a player", search.box));

  function update() {
    const { standings } = ladder.board;
    const found = standings.filter(({ name, key }) => search.finds(name) || search.finds(key));
    tools.hidden = standings.length <= ROWS_WITHOUT_SEARCH && !search.box.value;
    table.show(found, () => (found.length ? rankingTable(ladder, found) : emptyNote("Nobody has such a name.")));
  }
  const scale = anchor
    ? `Ratings are on the scale where ${anchor.name} has ${formatRating(anchor.elo)}. On a few dozen games, one can be out by 100 or more.`
    : "Ratings average 0.";
  const entries = terms.flatMap(([term, value]) => [el("dt", null, term), el("dd", null, value)]);
  const ranking = titledCard("Leaderboard", tools, table.element, el("p", { class: "footnote" }, scale));
  return { element: el("div", { class: "stack" }, ranking, titledCard("Terms", el("dl", { class: "terms" }, entries))), update };
}

/** @type {(ladder: Ladder, rows: BoardRow[]) => HTMLElement} */
function rankingTable({ reader }, rows) {
  /** @param {BoardRow} row */
  function who({ key, name, staff }) {
    const tags = [staff && "staff", key === reader.key && "you", !staff && key !== name && key];
    return [playerLink(key, name), ...tags.map((tag) => tag && el("span", { class: "tag" }, tag))];
  }
  return dataTable(
    "Leaderboard",
    [
      ["#", (row) => row.rank, "number rank"],
      ["Player", who],
      ["Elo", (row) => formatRating(row.elo), "number strong"],
      ["Games", (row) => grouped(row.games), "number"],
      ["Score", (row) => formatPercent(row.points, row.games), "number wide"],
      ["Version", (row) => row.version ?? 1, "number wide"],
    ],
    rows,
    (row) => (row.key === reader.key ? "own" : row.staff && "muted"),
  );
}
