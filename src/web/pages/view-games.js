// The list of games. Its filter is in the address, and only one page of it is ever in the browser.

import { el, fill } from "./dom.js";
import { setAddress } from "./view-address.js";
import { counted, createPager, emptyNote, grouped, labelled, refill, scoreline, titledCard, wideTable } from "./view-parts.js";
import { errorText, formatScore, humanise } from "./words.js";

/** @import {GameRow, ShownRun, ViewScreen} from "./view-types.js" */

/**
 * @param {ShownRun} run
 * @param {URLSearchParams} filter
 * @returns {ViewScreen}
 */
export function gamesScreen(run, filter) {
  const table = wideTable("Games");
  const total = el("span", { class: "muted total", role: "status" });
  const pager = createPager("games", "Page", (page) => change("page", String(page)));
  const menus = Object.entries(gameMenus(run, filter)).map(([key, { label }]) => {
    const select = el("select", { name: key, onchange: (event) => change(key, event.target.value) });
    return { key, select, field: labelled(label, select), offered: "" };
  });
  let asked = 0;

  /** @type {(key: string, value: string) => Promise<void>} */
  function change(key, value) {
    filter.delete("page");
    if (value) filter.set(key, value);
    else filter.delete(key);
    setAddress("games", filter);
    return update().catch((error) => refill(table, emptyNote(errorText(error))));
  }

  async function update() {
    const offers = gameMenus(run, filter);
    for (const menu of menus) {
      // A menu that is rebuilt closes, so it is left alone unless it has something new.
      const choices = offers[menu.key].choices;
      const chosen = filter.get(menu.key) ?? "";
      if (!choices.some(([value]) => value === chosen)) choices.push([chosen, humanise(chosen)]);
      if (menu.offered === JSON.stringify(choices)) continue;
      menu.offered = JSON.stringify(choices);
      fill(menu.select, choices.map(([value, text]) => el("option", { value }, text))).value = chosen;
    }
    const request = ++asked;
    const found = await run.source.games(filter);
    if (request !== asked) return;
    fill(total, counted(found.total, "game"));
    pager.show(found.page, found.pages);
    const none = run.overview.games ? "No game fits these filters." : "No game has ended yet.";
    refill(table, found.total ? gamesTable(found.games, run.heading.seats) : emptyNote(none));
  }

  const held = run.source.held ?? Infinity;
  const partial = `This file holds ${grouped(held)} of the run's ${grouped(run.overview.games)} games, with some of each engine's.`;
  const element = titledCard(
    "Games",
    held < run.overview.games && el("p", { class: "remark" }, partial),
    el("div", { class: "filters" }, menus.map((menu) => menu.field)),
    el("div", { class: "tools" }, total, pager.element),
    table,
  );
  return { element, update };
}

/**
 * @param {ShownRun} run
 * @param {URLSearchParams} filter
 * @returns {Record<string, {label: string, choices: string[][]}>}
 */
function gameMenus({ heading: { seats }, overview }, filter) {
  const names = overview.standings.map((line) => line.name).sort((a, b) => a.localeCompare(b));
  const engines = () => [["", "Any"], ...names.map((name) => [name, name])];
  const own = filter.has("player") ? [["win", "It won"], ["loss", "It lost"]] : [];
  const bySeat = [["first", `Won as ${seats[0]}`], ["second", `Won as ${seats[1]}`]];
  const endings = overview.endings.map(([reason]) => [reason, humanise(reason)]);
  const causes = overview.faults.map(({ cause }) => [cause, humanise(cause)]);
  const orders = [["", "First to last"], ["latest", "Last to first"], ["longest", "Longest"], ["shortest", "Shortest"]];
  return {
    player: { label: "Engine", choices: engines() },
    opponent: { label: "Opponent", choices: engines() },
    result: { label: "Result", choices: [["", "Any"], ...own, ["draw", "Drawn"], ...bySeat] },
    reason: { label: "Ending", choices: [["", "Any"], ...endings] },
    fault: { label: "Fault", choices: [["", "With or without"], ["any", "Any fault"], ...causes] },
    order: { label: "Order", choices: orders },
  };
}

/** @type {(games: GameRow[], seats: string[]) => HTMLElement} */
function gamesTable(games, seats) {
  const hasScores = games.some((game) => game.scores);
  const head = el(
    "tr",
    null,
    el("th", { class: "number rank" }, "Game"),
    el("th", { class: "number" }, `As ${seats[0]}`),
    el("th", { class: "scoreline" }, "Result"),
    el("th", null, `As ${seats[1]}`),
    el("th", null, "Ending"),
    hasScores && el("th", { class: "number scores" }, "Scores"),
    el("th", { class: "number wide" }, "Moves"),
  );
  const rows = games.map((game) => {
    const href = `#game/${game.id}`;
    const [first, second] = game.players.map((name, seat) =>
      el("span", { class: game.winner === seat ? "name strong" : "name" }, name),
    );
    return el(
      "tr",
      { onclick: (event) => event.target.closest("a") || location.assign(href) },
      el("td", { class: "number" }, el("a", { href, "aria-label": `Game ${game.number}` }, game.number)),
      el("td", { class: "number" }, first),
      el("td", { class: "scoreline" }, scoreline(game)),
      el("td", null, second),
      el("td", { class: game.faults.some(Boolean) ? "bad" : "muted" }, humanise(game.reason)),
      hasScores && el("td", { class: "number scores" }, game.scores?.map(formatScore).join(" : ")),
      el("td", { class: "number wide" }, grouped(game.plies)),
    );
  });
  return el("table", { class: "games" }, el("thead", null, head), el("tbody", null, rows));
}
