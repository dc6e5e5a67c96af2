// A knockout's bracket, whose results can be revealed a round at a time.

import { el, fill } from "./dom.js";
import { setAddress } from "./view-address.js";
import { counted, formatPoints, titledCard, wideTable } from "./view-parts.js";

/** @import {Bracket, ViewScreen} from "./view-types.js" */

/** The rounds that were last shown, so that coming back to the bracket spoils nothing. */
let lastRevealed = 0;

/**
 * @param {() => Bracket} current
 * @param {URLSearchParams} query How many rounds have their results shown.
 * @param {(names: string[]) => string | null} gamesOf The link to the games between two entrants.
 * @returns {ViewScreen}
 */
export function bracketScreen(current, query, gamesOf) {
  const [columns, champion] = [wideTable("Bracket"), el("p", { class: "remark champion", role: "status" })];
  const revealed = () => Math.min(current().length, Number(query.get("rounds") ?? lastRevealed) || 0);
  const next = el("button", { class: "primary", onclick: () => reveal(revealed() + 1) }, "Reveal the next round");
  const hide = el("button", { onclick: () => reveal(0) }, "Hide the results");
  const showAll = el("button", { onclick: () => reveal(current().length) }, "Show all the results");

  /** @param {number} rounds */
  function reveal(rounds) {
    query.set("rounds", String(rounds));
    setAddress("bracket", query);
    update();
  }

  function update() {
    const [rounds, shown] = [current(), revealed()];
    const all = rounds.map((ties, round) => {
      const name = ["Final", "Semi-finals", "Quarter-finals"][rounds.length - round - 1] ?? `Round ${round + 1}`;
      const boxes = ties.map((tie) => tieBox(round <= shown ? tie : null, round < shown, gamesOf));
      return el("section", null, el("h3", null, name), el("ol", null, boxes));
    });
    fill(columns, el("div", { class: "bracket" }, all));
    const winner = shown === rounds.length && rounds.at(-1)?.[0].winner;
    fill(champion, winner && `${winner} wins.`).hidden = !winner;
    next.disabled = showAll.disabled = shown === rounds.length;
    lastRevealed = shown;
  }
  return { element: titledCard("Bracket", el("div", { class: "tools" }, next, showAll, hide), champion, columns), update };
}

/** @type {(tie: Bracket[number][number] | null, showsResult: boolean, gamesOf: (names: string[]) => string | null) => HTMLElement} */
function tieBox(tie, showsResult, gamesOf) {
  const sides = [0, 1].map((at) => {
    const side = tie?.sides[at];
    if (!tie || !side) return el("div", { class: "muted" }, tie?.sides.length ? "Bye" : "To be decided");
    const points = showsResult && tie.sides.length === 2 && el("b", null, formatPoints(side.points));
    const look = showsResult && tie.winner && (tie.winner === side.name ? "winner" : "muted");
    return el("div", { class: look }, el("small", { title: "Seed" }, side.seed), el("span", { class: "name" }, side.name), points);
  });
  const note = tie?.by_seed ? "Level: the better seed goes on" : tie?.tie_break_games ? `After ${counted(tie.tie_break_games, "more game")}` : null;
  const href = tie?.sides.length === 2 ? gamesOf(tie.sides.map((side) => side.name)) : null;
  return el("li", null, el(href ? "a" : "div", { class: "tie", href }, sides, showsResult && note && el("small", null, note)));
}
