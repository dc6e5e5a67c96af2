// The cross-table, a block at a time, so that hundreds of entrants cost no more than a few.

import { el } from "./dom.js";
import { setAddress } from "./view-address.js";
import { createPager, emptyNote, formatPoints, labelled, linkIfHeld, nameLink, refill, titledCard, wideTable } from "./view-parts.js";
import { createSearch } from "./view-search.js";
import { humanise } from "./words.js";

/** @import {CrossTable, RunSource, ShownRun, ViewScreen} from "./view-types.js" */

const CROSS_ROWS = 40;
const CROSS_COLUMNS = 20;

/**
 * @param {ShownRun} run
 * @param {URLSearchParams} query Its searches and pages.
 * @returns {ViewScreen}
 */
export function crossScreen(run, query) {
  /** @type {CrossTable} */
  let cross = { names: [], rows: [] };
  const table = wideTable("Cross-table");
  const changed = () => {
    setAddress("cross-table", query);
    draw();
  };
  const down = crossAxis(query, "rows", "engine", CROSS_ROWS, changed);
  const across = crossAxis(query, "columns", "opponent", CROSS_COLUMNS, changed);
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
    tools.hidden = places.length <= CROSS_COLUMNS && !String(query);
    const block = rows.length > 0 && columns.length > 0 && crossBlock(run, cross, ejected, rows, columns);
    refill(table, block || emptyNote("No engine has such a name."));
  }

  const key = "Each cell is the points that its row took from its column, over their games.";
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
 * @param {URLSearchParams} query Has the page under `noun`, and the search under `searchKey`.
 * @param {string} noun
 * @param {string} searchKey
 * @param {number} size
 * @param {() => void} changed
 */
function crossAxis(query, noun, searchKey, size, changed) {
  /** @param {number} page */
  const turn = (page) => {
    if (page > 1) query.set(noun, String(page));
    else query.delete(noun);
    changed();
  };
  const [search, pager] = [createSearch(query, searchKey, () => turn(1)), createPager(noun, humanise(noun), turn)];
  /** @type {(places: number[], names: string[]) => number[]} */
  function choose(places, names) {
    const found = places.filter((place) => search.finds(names[place]));
    const pages = Math.max(1, Math.ceil(found.length / size));
    const page = Math.max(1, Math.min(Math.floor(Number(query.get(noun))) || 1, pages));
    pager.show(page, pages);
    return found.slice((page - 1) * size, page * size);
  }
  return { search: search.box, pager: pager.element, choose };
}

/** @type {(run: ShownRun, cross: CrossTable, ejected: Set<string>, rows: number[], columns: number[]) => HTMLElement} */
function crossBlock({ source, overview }, cross, ejected, rows, columns) {
  const { names } = cross;
  const ranks = new Map(overview.standings.map(({ name, rank }) => [name, rank]));
  /** @param {number} place */
  const title = (place) => [
    el("span", { class: "place" }, ranks.get(names[place])),
    nameLink(names[place], source.link({ player: names[place] })),
  ];
  const head = columns.map((place) => el("th", { scope: "col" }, el("div", null, title(place))));
  const body = rows.map((row) =>
    el("tr", null, el("th", { scope: "row" }, title(row)), columns.map((column) => crossCell(source, cross, ejected, row, column))),
  );
  const kind = columns.length > 8 ? "cross crowded" : "cross";
  return el("table", { class: kind }, el("thead", null, el("tr", null, el("td"), head)), el("tbody", null, body));
}

/** @type {(source: RunSource, cross: CrossTable, ejected: Set<string>, row: number, column: number) => HTMLElement} */
function crossCell(source, { names, rows }, ejected, row, column) {
  const met = rows[row].filter(([opponent]) => opponent === column);
  const [wins, draws, losses] = [1, 2, 3].map((at) => met.reduce((sum, series) => sum + series[at], 0));
  const [games, points] = [wins + draws + losses, wins + draws / 2];
  if (!games) return el("td", { class: row === column ? "self" : "unplayed" });
  const awarded = ejected.has(names[row]) || ejected.has(names[column]);
  const results = `${wins} won, ${draws} drawn, ${losses} lost${awarded ? ", awarded by an ejection" : ""}`;
  const title = `${names[row]} against ${names[column]}: ${results}`;
  const href = source.link({ player: names[row], opponent: names[column] });
  const link = linkIfHeld(href, { title }, awarded && "*", formatPoints(points), el("small", null, `/${games}`));
  const cell = el("td", { class: 2 * points < games ? "behind" : "ahead" }, link);
  cell.style.setProperty("--lead", `${Math.abs((2 * points) / games - 1) * 32}%`);
  return cell;
}
