// The standings with their plot of ratings, and how the run's games ended.

import { el } from "./dom.js";
import { setAddress } from "./view-address.js";
import { eloPlot } from "./view-charts.js";
import { counted, countList, emptyNote, formatPercent, formatPoints, grouped, labelled, linkIfHeld } from "./view-parts.js";
import { nameLink, refill, signed, titledCard, wideTable } from "./view-parts.js";
import { createSearch } from "./view-search.js";
import { humanise } from "./words.js";

/** @import {Overview, ShownRun, Standing, ViewScreen} from "./view-types.js" */

/** A longer table has a search box. */
const UNSEARCHED_ROWS = 12;

/** Each tie-break's tag, and what it compares. */
const TIE_BREAKS = new Map([
  ["points", ["game points", "the points of single games"]],
  ["buchholz", ["Buchholz", "the sum of the opponents' points"]],
  ["head_to_head", ["head to head", "the games between those who are level"]],
  ["sonneborn_berger", ["Sonneborn–Berger", "the points taken from each opponent, weighted by that opponent's own"]],
  ["wins", ["wins", "more wins"]],
  ["faults", ["faults", "fewer faults"]],
]);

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
 * @param {URLSearchParams} query Its search.
 * @returns {ViewScreen}
 */
export function standingsScreen(run, query) {
  const table = wideTable("Standings");
  const [remarks, notes, facts] = [el("div"), el("div"), el("div", { class: "columns" })];
  const search = createSearch(query, "engine", () => {
    setAddress("standings", query);
    update();
  });
  const tools = el("div", { class: "tools" }, labelled("Find an engine", search.box));

  function update() {
    const { standings, set_aside } = run.overview;
    const found = standings.filter(({ name }) => search.finds(name));
    tools.hidden = standings.length <= UNSEARCHED_ROWS && !search.box.value;
    refill(remarks, remarksOn(run.overview).map((text) => el("p", { class: "remark" }, text)));
    refill(table, found.length ? standingsTable(run, found) : emptyNote("No engine has such a name."));
    const link = el("a", { href: "#faults" }, counted(set_aside.length, "engine"));
    const absent = set_aside.length > 0 && el("p", { class: "footnote" }, "Set aside, with no games: ", link, ".");
    refill(notes, absent, footnotesOn(run.overview).map((text) => el("p", { class: "footnote" }, text)));
    refill(facts, seatsCard(run), endingsCard(run), termsCard(run.overview));
  }
  return { element: el("div", { class: "stack" }, titledCard("Standings", remarks, tools, table, notes), facts), update };
}

/** @param {Overview} overview */
function footnotesOn({ standings, anchor, format }) {
  const used = [...TIE_BREAKS].filter(([key]) => standings.some((line) => line.tie_break === key));
  const scale = anchor ? `Ratings are on the scale where ${anchor.name} has ${anchor.elo}.` : "Ratings average 0.";
  return [
    ...used.map(([, [tag, meaning]]) => `A tie that is broken by ${tag} goes to ${meaning}.`),
    format === "ladder" ? `Each row is of the version that stands. ${scale}` : `${scale} Their intervals are at 95%, and dashed where the games set no limit.`,
    ...(format === "swiss" ? ["A Swiss pairs by score, which stretches its ratings and makes their intervals too narrow."] : []),
  ];
}

/**
 * The column that decides the order, which even a narrow screen keeps.
 * @param {Overview} overview
 */
function decidingColumn({ rank_by, standings, format }) {
  if (rank_by === "score" && standings.some((line) => typeof line.mean_score === "number")) return "Mean score";
  if (standings.some((line) => line.series)) return "Series";
  return { gauntlet: "Score", ladder: "Elo" }[format] ?? "Points";
}

/** @param {Overview} overview */
function remarksOn({ verdict, sprt, lead, repetitive, standings, rank_by }) {
  return [
    verdict,
    rank_by === "score" && "Engines are ranked by their mean score.",
    sprt && `SPRT of ${sprt.elo0} against ${sprt.elo1}, in ${sprt.model} Elo: LLR ${sprt.llr.toFixed(2)}, bounds ${sprt.lower_bound.toFixed(2)} and ${sprt.bound.toFixed(2)}.`,
    sprt && lead && `In normalized Elo the lead is ${formatElo(lead.normalized_elo)} (${formatElo(lead.normalized_elo_low)} to ${formatElo(lead.normalized_elo_high)}).`,
    repetitive && !verdict && "Most pairs of games repeat an earlier pair move for move, so there are no intervals.",
    ...CAVEATS.map(({ count, meaning }) => standings.some(count) && meaning),
  ].filter(Boolean);
}

/** @type {(run: ShownRun, shown: Standing[]) => HTMLElement} */
function standingsTable({ source, overview }, shown) {
  const { standings } = overview;
  const plot = eloPlot(standings);
  /** @type {[string, (line: Standing) => import("./dom.js").Child][]} */
  const figures = [
    ["Series", ({ series }) => series && formatPoints(series.points)],
    ["Points", ({ points }) => formatPoints(points)],
    ["Mean score", ({ mean_score }) => mean_score?.toFixed(2).replace("-", "−")],
    ["Score", ({ points, wins, draws, losses }) => formatPercent(points, wins + draws + losses)],
    ["Won", ({ wins }) => grouped(wins)],
    ["Drawn", ({ draws }) => grouped(draws)],
    ["Lost", ({ losses }) => grouped(losses)],
    ["Faults", ({ name, faults }) => (faults ? linkIfHeld(source.link({ player: name, fault: "any" }), { class: "bad" }, grouped(faults)) : "0")],
    ["Elo", ({ elo }) => (elo === null ? "–" : formatElo(elo))],
    ["95% interval", (line) => overview.format !== "ladder" && formatInterval(line)],
  ];
  const columns = figures.filter(([, figure]) => standings.some(figure));
  const deciding = decidingColumn(overview);
  /** @param {string} title */
  const look = (title) => ({ class: `number ${title === deciding ? "strong" : title === "Elo" ? "" : "wide"}` });
  const head = el(
    "tr",
    null,
    el("th", { class: "number rank" }, "#"),
    el("th", null, "Engine"),
    columns.map(([title]) => el("th", look(title), title)),
    el("th", { class: "plot" }, el("span", { class: "visually-hidden" }, "Plot of ratings"), plot.axis),
  );
  /** @param {Standing} line */
  function row(line) {
    const tags = [
      line.staff && "staff",
      line.ejected && "ejected",
      line.disqualified && "disqualified",
      line.bye && "bye",
      line.tie_break && `tie: ${TIE_BREAKS.get(line.tie_break)?.[0]}`,
      ...CAVEATS.map(({ count, tag }) => count(line) > 0 && `${grouped(count(line))} ${tag}`),
    ].filter(Boolean);
    const isShared = line.rank !== null && standings.some((other) => other !== line && other.rank === line.rank);
    return el(
      "tr",
      { class: line.rank === null && "unranked" },
      el("td", { class: "number rank" }, isShared && "=", line.rank),
      el("td", null, nameLink(line.name, source.link({ player: line.name })), tags.map((tag) => el("span", { class: "tag" }, tag))),
      columns.map(([title, figure]) => el("td", look(title), figure(line) ?? "–")),
      el("td", { class: "plot", title: formatInterval(line) }, plot.row(line)),
    );
  }
  const [ranked, staff] = [shown.filter(({ rank }) => rank !== null), shown.filter(({ rank }) => rank === null)];
  return el("table", { class: "standings" }, el("thead", null, head), el("tbody", null, [...ranked, ...staff].map(row)));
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
function seatsCard({ source, heading, overview: { seats, games } }) {
  const wins = ["first", "second"].map((result, seat) => ({
    label: `Won as ${heading.seats[seat]}`,
    href: source.link({ result }),
    count: seats[seat].wins,
  }));
  const draws = { label: "Drawn", href: source.link({ result: "draw" }), count: seats[0].draws };
  return titledCard("Results by seat", countList([...wins, draws], games));
}

/** @param {ShownRun} run */
function endingsCard({ source, overview: { endings } }) {
  const games = endings.reduce((sum, [, count]) => sum + count, 0);
  const counts = endings.map(([reason, count]) => ({ label: humanise(reason), href: source.link({ reason }), count }));
  return titledCard("How games ended", countList(counts.sort((a, b) => b.count - a.count), games));
}

/** @param {Overview} overview */
function termsCard({ terms: general, options, paces, seed }) {
  const terms = [
    ...general,
    ["Time", paces.join("; ")],
    ...Object.entries(options).map(([key, value]) => [humanise(key), typeof value === "string" ? value : JSON.stringify(value)]),
    ...(seed ? [["Seed", seed]] : []),
  ];
  const entries = terms.flatMap(([term, value]) => [el("dt", null, term), el("dd", null, value)]);
  return titledCard("Terms", el("dl", { class: "terms" }, entries));
}
