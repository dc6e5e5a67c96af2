// A player's record against each opponent, and its list of games.

import { el, fill } from "./dom.js";
import { createPanel, dataTable, playerLink } from "./ladder-words.js";
import { setAddress } from "./view-address.js";
import { createPager, emptyNote, formatPercent, grouped, labelled, titledCard } from "./view-parts.js";

/** @import {OwnGame, Profile} from "./ladder-types.js" */

const ROWS_A_PAGE = 20;

/**
 * The two cards, whose filter by version and opponent is kept in `query`.
 * @param {string} path The screen's address.
 * @param {URLSearchParams} query
 * @param {string[]} seats
 */
export function createRecordCards(path, query, seats) {
  const [opponents, list, menu, partial] = [createPanel(), createPanel(), el("select"), el("p", { class: "footnote" })];
  const pagers = ["opponents", "games"].map((noun) => createPager(noun, "Page", (page) => change(noun, String(page))));
  /** @type {Profile | undefined} */
  let latest;
  menu.addEventListener("change", () => change("version", menu.value));

  /** @type {(key: string, value: string) => void} */
  function change(key, value) {
    if (key === "version" || key === "against") query.delete("games");
    if (value) query.set(key, value);
    else query.delete(key);
    setAddress(path, query);
    if (latest) show(latest);
  }

  /** @type {<Row>(rows: Row[], which: number, noun: string) => Row[]} */
  function pageOf(rows, which, noun) {
    const pages = Math.max(1, Math.ceil(rows.length / ROWS_A_PAGE));
    const page = Math.min(pages, Math.max(1, Number(query.get(noun)) || 1));
    pagers[which].show(page, pages);
    return rows.slice((page - 1) * ROWS_A_PAGE, page * ROWS_A_PAGE);
  }

  /** @param {Profile} profile */
  function show(profile) {
    latest = profile;
    const [version, against] = [query.get("version") ?? "", query.get("against")];
    const numbers = profile.versions.filter((it) => it.tally && !it.same_as).map((it) => it.number);
    if (menu.length !== numbers.length + 1) {
      fill(menu, el("option", { value: "" }, "All"), numbers.map((value) => el("option", { value }, value))).value = version;
    }
    const games = profile.games.filter((game) => !version || game.versions[0] === Number(version));
    const records = pageOf(recordsIn(games), 0, "opponents");
    const pick = (/** @type {string} */ key) => change("against", key === against ? "" : key);
    opponents.show([records, against], () => (records.length ? recordTable(records, against, pick) : emptyNote("No game has ended yet.")));
    const listed = pageOf(games.filter((game) => !against || game.keys[1] === against), 1, "games");
    list.show(listed, () => (listed.length ? ownGamesTable(listed, seats, false) : emptyNote("There are no such games.")));
    const isPartial = profile.total > profile.games.length;
    fill(partial, isPartial && `These are the latest ${grouped(profile.games.length)} of ${grouped(profile.total)} games.`);
  }

  const cards = [
    titledCard("Opponents", el("div", { class: "tools" }, labelled("Of version", menu), pagers[0].element), opponents.element),
    titledCard("Games", el("div", { class: "tools" }, pagers[1].element), list.element, partial),
  ];
  return { element: el("div", { class: "halves" }, cards), show };
}

/**
 * The losses, draws and wins against each opponent, the most played first.
 * @param {OwnGame[]} games
 */
function recordsIn(games) {
  /** @type {Map<string, {key: string, name: string, counts: number[], games: number}>} */
  const records = new Map();
  for (const { keys, names, points } of games) {
    const record = records.get(keys[1]) ?? { key: keys[1], name: names[1], counts: [0, 0, 0], games: 0 };
    record.counts[2 * points] += 1;
    record.games += 1;
    records.set(record.key, record);
  }
  return [...records.values()].sort((a, b) => b.games - a.games || a.name.localeCompare(b.name));
}

/** @type {(records: ReturnType<typeof recordsIn>, picked: string | null, pick: (key: string) => void) => HTMLElement} */
function recordTable(records, picked, pick) {
  /** @param {(typeof records)[number]} record */
  function filter({ key, name }) {
    const state = { id: `against-${key}`, "aria-pressed": String(key === picked), "aria-label": `Only games against ${name}` };
    return el("button", { class: "small", ...state, onclick: () => pick(key) }, "Only");
  }
  return dataTable(
    "Opponents",
    [
      ["Opponent", ({ key, name }) => playerLink(key, name)],
      ["Won", ({ counts }) => grouped(counts[2]), "number"],
      ["Drawn", ({ counts }) => grouped(counts[1]), "number"],
      ["Lost", ({ counts }) => grouped(counts[0]), "number"],
      ["Score", ({ counts, games }) => formatPercent(counts[2] + counts[1] / 2, games), "number wide"],
      ["Games", filter],
    ],
    records,
  );
}

/** @type {(games: OwnGame[], seats: string[], namesBoth: boolean) => HTMLElement} */
export function ownGamesTable(games, seats, namesBoth) {
  /** @type {(side: number) => (game: OwnGame) => (HTMLElement | string)[]} */
  const who = (side) => (game) => [playerLink(game.keys[side], game.names[side]), ` v${game.versions[side]}`];
  /** @param {OwnGame} game */
  function result({ id, points, faults }) {
    const words = ["Lost", "Drew", "Won"][2 * points] + (faults[0] ? " by a fault" : faults[1] ? " by their fault" : "");
    return el("a", { href: `#game/${id}`, class: faults[0] && "bad" }, `${words} ▸`);
  }
  return dataTable(
    "Games",
    [namesBoth ? ["Player", who(0)] : ["Version", (game) => game.versions[0], "number rank"], ["As", (game) => seats[game.seat]], ["Opponent", who(1)], ["Replay", result]],
    games,
  );
}
