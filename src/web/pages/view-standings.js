// The standings with their plot of ratings, and how the run's games ended.

import { el } from "./dom.js";
import { eloPlot } from "./view-charts.js";
import { countList, gamesLink, grouped, formatPoints, formatPercent, nameLink, refill, signed, titledCard } from "./view-parts.js";
import { humanise } from "./words.js";

/** @import {Overview, ShownRun, Standing, ViewScreen} from "./view-types.js" */

/**
 * The games that were not simply played and counted: a row's tag for them, and what that means.
 * @type {{count: (line: Standing) => number, tag: string, meaning: string}[]}
 */
const CAVEATS = [
  {
    count: (line) => line.awarded_games,
    tag: "awarded",
    meaning: "Awarded games are in the points. A bye or an ejection decided them, whatever was played.",
  },
  {
    count: (line) => line.wins_by_staff_fault,
    tag: "won by staff fault",
    meaning: "Some wins came from a staff engine's fault. They are in the points, which may be too high.",
  },
  {
    count: (line) => line.uncounted_games,
    tag: "uncounted",
    meaning: "The games of a disqualified engine count for nobody. They are still listed and can be replayed.",
  },
];

/**
 * @param {ShownRun} run
 * @returns {ViewScreen}
 */
export function standingsScreen(run) {
  const table = el("div", { class: "scrolls" });
  const [remarks, facts] = [el("div"), el("div", { class: "columns" })];
  const key = "Ratings average 0. Whiskers are 95% intervals, dashed where the games set no limit.";
  const card = titledCard("Standings", remarks, table, el("p", { class: "footnote" }, key));
  return {
    element: el("div", { class: "stack" }, card, facts),
    update() {
      refill(remarks, remarksOn(run.overview).map((text) => el("p", { class: "remark" }, text)));
      refill(table, standingsTable(run.overview.standings));
      refill(facts, seatsCard(run), endingsCard(run.overview), termsCard(run.overview));
    },
  };
}

/** @param {Overview} overview */
function remarksOn({ verdict, sprt, repetitive, standings, rank_by }) {
  return [
    verdict,
    rank_by === "score" && "Engines are ranked by their mean score.",
    sprt && `SPRT of ${sprt.elo0} against ${sprt.elo1}: LLR ${sprt.llr.toFixed(2)}, bounds ±${sprt.bound.toFixed(2)}.`,
    repetitive && !verdict && "Most pairs of games repeat an earlier pair move for move, so there are no intervals.",
    ...CAVEATS.map(({ count, meaning }) => standings.some(count) && meaning),
  ].filter(Boolean);
}

/** @param {Standing[]} standings */
function standingsTable(standings) {
  const plot = eloPlot(standings);
  const bySeries = standings.some((line) => line.series);
  const hasScores = standings.some((line) => typeof line.mean_score === "number");
  /** @type {(tag: "th" | "td", kind: string, ...content: import("./dom.js").Child[]) => HTMLElement} */
  const cell = (tag, kind, ...content) => el(tag, { class: `number ${kind}` }, ...content);
  const head = el(
    "tr",
    null,
    cell("th", "rank", "#"),
    el("th", null, "Engine"),
    bySeries && cell("th", "", "Series"),
    cell("th", "", "Points"),
    hasScores && cell("th", "", "Mean score"),
    ["Score", "Won", "Drawn", "Lost", "Faults"].map((title) => cell("th", "wide", title)),
    cell("th", "", "Elo"),
    cell("th", "wide", "95% interval"),
    el("th", { class: "plot", "aria-label": "Plot of ratings" }, plot.axis),
  );
  const rows = standings.map((line, place) => {
    const tags = [
      line.staff && "staff",
      line.ejected && "ejected",
      line.disqualified && "disqualified",
      line.bye && "bye",
      ...CAVEATS.map(({ count, tag }) => count(line) > 0 && `${grouped(count(line))} ${tag}`),
    ].filter(Boolean);
    const faults = gamesLink({ player: line.name, fault: "any" });
    const name = nameLink(line.name, gamesLink({ player: line.name }));
    return el(
      "tr",
      null,
      cell("td", "rank", place + 1),
      el("td", null, name, tags.map((tag) => el("span", { class: "tag" }, tag))),
      bySeries && cell("td", "", formatPoints(line.series?.points ?? 0)),
      cell("td", "strong", formatPoints(line.points)),
      hasScores && cell("td", "strong", line.mean_score?.toFixed(2).replace("-", "−") ?? "–"),
      cell("td", "wide", formatPercent(line.points, line.wins + line.draws + line.losses)),
      [line.wins, line.draws, line.losses].map((games) => cell("td", "wide", grouped(games))),
      cell("td", "wide", line.faults ? el("a", { class: "bad", href: faults }, grouped(line.faults)) : "0"),
      cell("td", "strong", line.elo === null ? "–" : formatElo(line.elo)),
      cell("td", "wide muted", formatInterval(line)),
      el("td", { class: "plot", title: formatInterval(line) }, plot.row(line)),
    );
  });
  return el("table", { class: "standings" }, el("thead", null, head), el("tbody", null, rows));
}

/**
 * Formats a rating, rounding halves to even so that the page agrees with the terminal.
 * @param {number} elo
 */
function formatElo(elo) {
  return signed(Math.abs(elo % 1) === 0.5 ? 2 * Math.round(elo / 2) : Math.round(elo));
}

/** @param {Standing} line */
function formatInterval({ elo_low, elo_high }) {
  const [low, high] = [elo_low, elo_high].map((end) => end !== null && formatElo(end));
  return low && high ? `${low} to ${high}` : low ? `over ${low}` : high ? `under ${high}` : "–";
}

/** @param {ShownRun} run */
function seatsCard({ heading, overview: { seats, games } }) {
  const wins = ["first", "second"].map((result, seat) => ({
    label: `Won as ${heading.seats[seat]}`,
    href: gamesLink({ result }),
    count: seats[seat].wins,
  }));
  const draws = { label: "Drawn", href: gamesLink({ result: "draw" }), count: seats[0].draws };
  return titledCard("Results by seat", countList([...wins, draws], games));
}

/** @param {Overview} overview */
function endingsCard({ endings }) {
  const games = endings.reduce((sum, [, count]) => sum + count, 0);
  const counts = endings.map(([reason, count]) => ({ label: humanise(reason), href: gamesLink({ reason }), count }));
  return titledCard("How games ended", countList(counts.sort((a, b) => b.count - a.count), games));
}

/** @param {Overview} overview */
function termsCard({ options, paces, seed }) {
  const terms = [
    ["Time", paces.join("; ")],
    ...Object.entries(options).map(([key, value]) => [humanise(key), JSON.stringify(value)]),
    ...(seed ? [["Seed", seed]] : []),
  ];
  const entries = terms.flatMap(([term, value]) => [el("dt", null, term), el("dd", null, value)]);
  return titledCard("Terms", el("dl", { class: "terms" }, entries));
}
