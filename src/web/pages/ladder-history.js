// A player's rating history: a graph of each version's rating, in the order that they came.

import { el, svg } from "./dom.js";
import { formatRating } from "./ladder-words.js";
import { roundBound } from "./view-charts.js";

/** @import {Version} from "./ladder-types.js" */

/** At most this many versions have their number under the graph. */
const LABELLED_VERSIONS = 10;

/**
 * The graph, unless fewer than two versions have a rating.
 * @param {Version[]} versions
 */
export function historyChart(versions) {
  const rated = versions.flatMap(({ elo, ...version }) => (elo === null ? [] : [{ ...version, elo }]));
  if (rated.length < 2) return null;
  const [least, most] = [Math.min, Math.max].map((end) => end(...rated.map(({ elo }) => elo)));
  const step = roundBound(Math.max(100, most - least) / 4);
  const [low, high] = [step * Math.floor(least / step), step * (Math.floor(most / step) + 1)];
  /** @param {number} index */
  const x = (index) => `${16 + (78 * index) / (rated.length - 1)}%`;
  /** @param {number} elo */
  const y = (elo) => `${82 - (74 * (elo - low)) / (high - low)}%`;
  const ticks = Array.from({ length: Math.round((high - low) / step) + 1 }, (_, at) => low + at * step);
  const grid = ticks.flatMap((tick) => [
    svg("line", { class: "grid", x1: "12%", x2: "98%", y1: y(tick), y2: y(tick) }),
    svg("text", { class: "tick", x: "11%", y: y(tick) }, formatRating(tick)),
  ]);
  const trace = rated.slice(1).map(({ elo }, at) => svg("line", { class: "trace", x1: x(at), y1: y(rated[at].elo), x2: x(at + 1), y2: y(elo) }));
  const marks = rated.flatMap(({ number, elo, stands, day }, at) => [
    svg("circle", { class: stands && "stands", cx: x(at), cy: y(elo), r: stands ? 6 : 4 }, svg("title", null, `Version ${number}, ${day}: ${formatRating(elo)}`)),
    at % Math.ceil(rated.length / LABELLED_VERSIONS) === 0 && svg("text", { x: x(at), y: "97%" }, `v${number}`),
  ]);
  const title = "Rating history";
  return el("figure", { class: "history" }, el("figcaption", null, title), svg("svg", { role: "img", "aria-label": title }, grid, trace, marks));
}
