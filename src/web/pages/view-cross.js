// The cross-table, a block at a time, so that hundreds of entrants cost no more than a few.

import { el } from "./dom.js";
import { createPager, emptyNote, gamesLink, formatPoints, labelled, nameLink, refill, titledCard } from "./view-parts.js";
import { humanise } from "./words.js";

/** @import {CrossTable, ShownRun, ViewScreen} from "./view-types.js" */

const CROSS_ROWS = 40;
const CROSS_COLUMNS = 20;

/**
 * @param {ShownRun} run
 * @returns {ViewScreen}
 */
export function crossScreen(run) {
  /** @type {CrossTable} */
  let cross = { names: [], rows: [] };
  const table = el("div", { class: "scrolls" });
  const [down, across] = [crossAxis("rows", CROSS_ROWS, draw), crossAxis("columns", CROSS_COLUMNS, draw)];
  const searches = [labelled("Find an engine", down.search), labelled("Find an opponent", across.search)];
  const awards = el("p", { class: "footnote", hidden: true }, "* Awarded by an ejection, whatever was played.");
  const tools = el("div", { class: "tools" }, searches, down.pager, across.pager);

  function draw() {
    const places = [...cross.names.keys()];
    const staff = new Set(run.overview.standings.filter((line) => line.staff).map((line) => line.name));
    const ejected = new Set(run.overview.standings.filter((line) => line.ejected).map((line) => line.name));
    awards.hidden = !ejected.size;
    /** @param {boolean} wanted */
    const side = (wanted) =>
      places.filter((place) => run.overview.format !== "gauntlet" || staff.has(cross.names[place]) === wanted);
    const [rows, columns] = [down.choose(side(false), cross.names), across.choose(side(true), cross.names)];
    tools.hidden = places.length <= CROSS_COLUMNS;
    const block = rows.length > 0 && columns.length > 0 && crossBlock(cross, ejected, rows, columns);
    refill(table, block || emptyNote("No engine has such a name."));
  }

  const key = "Each cell is the points that its row took from its column, over their games. It leads to those games.";
  return {
    element: titledCard("Cross-table", tools, table, el("p", { class: "footnote" }, key), awards),
    async update() {
      cross = await run.source.crossTable();
      draw();
    },
  };
}

/**
 * The search box and the pager for the table's rows or its columns.
 * @param {string} noun
 * @param {number} size
 * @param {() => void} changed
 */
function crossAxis(noun, size, changed) {
  let page = 1;
  /** @param {number} to */
  const turn = (to) => {
    page = to;
    changed();
  };
  const [search, pager] = [el("input", { type: "search", oninput: () => turn(1) }), createPager(noun, humanise(noun), turn)];
  /** @type {(places: number[], names: string[]) => number[]} */
  function choose(places, names) {
    const found = places.filter((place) => names[place].toLowerCase().includes(search.value.toLowerCase()));
    const pages = Math.max(1, Math.ceil(found.length / size));
    page = Math.min(page, pages);
    pager.show(page, pages);
    return found.slice((page - 1) * size, page * size);
  }
  return { search, pager: pager.element, choose };
}

/** @type {(cross: CrossTable, ejected: Set<string>, rows: number[], columns: number[]) => HTMLElement} */
function crossBlock(cross, ejected, rows, columns) {
  const { names } = cross;
  /** @param {number} place */
  const title = (place) => [
    el("span", { class: "place" }, place + 1),
    nameLink(names[place], gamesLink({ player: names[place] })),
  ];
  const head = columns.map((place) => el("th", { scope: "col" }, el("div", null, title(place))));
  const body = rows.map((row) =>
    el("tr", null, el("th", { scope: "row" }, title(row)), columns.map((column) => crossCell(cross, ejected, row, column))),
  );
  const kind = columns.length > 8 ? "cross crowded" : "cross";
  return el("table", { class: kind }, el("thead", null, el("tr", null, el("td"), head)), el("tbody", null, body));
}

/** @type {(cross: CrossTable, ejected: Set<string>, row: number, column: number) => HTMLElement} */
function crossCell({ names, rows }, ejected, row, column) {
  const met = rows[row].filter(([opponent]) => opponent === column);
  const [wins, draws, losses] = [1, 2, 3].map((at) => met.reduce((sum, series) => sum + series[at], 0));
  const [games, points] = [wins + draws + losses, wins + draws / 2];
  if (!games) return el("td", { class: row === column ? "self" : "unplayed" });
  const awarded = ejected.has(names[row]) || ejected.has(names[column]);
  const results = `${wins} won, ${draws} drawn, ${losses} lost${awarded ? ", awarded by an ejection" : ""}`;
  const title = `${names[row]} against ${names[column]}: ${results}`;
  const href = gamesLink({ player: names[row], opponent: names[column] });
  const link = el("a", { href, title }, awarded && "*", formatPoints(points), el("small", null, `/${games}`));
  const cell = el("td", { class: 2 * points < games ? "behind" : "ahead" }, link);
  cell.style.setProperty("--lead", `${Math.abs((2 * points) / games - 1) * 32}%`);
  return cell;
}
