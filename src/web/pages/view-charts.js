// The viewer's graphs. Widths are percentages, so that text and dots keep their size on any screen.

import { el, setAttributes, svg } from "./dom.js";
import { signed } from "./view-parts.js";

/** @import {Standing} from "./view-types.js" */

/**
 * The least of 1, 2, 5, 10, 20 and so on that is no less than `value`.
 * @param {number} value
 */
export function roundBound(value) {
  if (!(value > 0)) return 1;
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * ([1, 2, 5].find((step) => step * unit >= value) ?? 10);
}

/**
 * One scale for everybody's rating: its axis, and a row of the plot for an entrant.
 * @param {Standing[]} standings
 */
export function eloPlot(standings) {
  const values = standings.flatMap((line) => [line.elo ?? 0, line.elo_low ?? 0, line.elo_high ?? 0]);
  const [low, high] = [Math.min(-5, ...values), Math.max(5, ...values)];
  /** @param {number} elo */
  const x = (elo) => `${6 + (88 * (elo - low)) / (high - low)}%`;
  const step = roundBound((high - low) / 5.5);
  /** @type {number[]} */
  const ticks = [];
  for (let tick = Math.ceil(low / step) * step; tick <= high; tick += step) ticks.push(tick);
  const labels = ticks.map((tick) => svg("text", { x: x(tick), y: "70%" }, signed(tick)));

  /** @param {Standing} line */
  function row({ elo, elo_low, elo_high }) {
    const grid = ticks.map((tick) =>
      svg("line", { class: tick ? "grid" : "grid zero", x1: x(tick), x2: x(tick), y1: 0, y2: "100%" }),
    );
    const plot = svg("svg", { class: "elo", "aria-hidden": "true" }, grid);
    // Where the games bound an entrant on one side only, there is no rating, only that end.
    const from = elo ?? elo_low ?? elo_high;
    if (from === null) return plot;
    for (const [side, end] of [elo_low, elo_high].entries()) {
      if (elo_low === null && elo_high === null) break;
      // An interval with no end on this side runs off the plot, dashed.
      const to = end === null ? `${100 * side}%` : x(end);
      const kind = end === null ? "whisker open" : "whisker";
      plot.append(svg("line", { class: kind, x1: x(from), x2: to, y1: "50%", y2: "50%" }));
      if (end !== null) plot.append(svg("line", { class: kind, x1: to, x2: to, y1: "37%", y2: "63%" }));
    }
    if (elo !== null) plot.append(svg("circle", { cx: x(elo), cy: "50%", r: 4.5 }));
    return plot;
  }
  return { axis: svg("svg", { class: "elo", "aria-hidden": "true" }, labels), row };
}

/**
 * A bound for an axis of scores that a forced win's huge one does not flatten.
 * @param {number[]} scores
 */
export function scoreBound(scores) {
  const sizes = scores.map(Math.abs).filter(Boolean).sort((a, b) => a - b);
  const leap = sizes.findIndex((size, at) => at >= sizes.length / 2 && size > 8 * sizes[at - 1]);
  return roundBound(sizes.at(leap < 0 ? -1 : leap - 1) ?? 1);
}

/**
 * Values by move, around a middle line, with a cursor at the move that is shown.
 * @param {object} chart
 * @param {string} chart.title
 * @param {"bars" | "line"} chart.kind
 * @param {{ply: number, seat: number, share: number, isFatal?: boolean}[]} chart.points Shares of the height, from -1 to 1.
 * @param {number} chart.plies
 * @param {string[]} chart.ends What the top and the bottom stand for.
 * @param {(ply: number) => void} chart.onPick
 */
export function createMoveChart({ title, kind, points, plies, ends, onPick }) {
  /** @param {number} ply */
  const x = (ply) => (100 * ply) / (plies + 1);
  /** @param {number} share */
  const y = (share) => 50 - 47 * Math.max(-1, Math.min(1, share));
  /** @type {(kind: string, ...at: number[]) => SVGElement} */
  const line = (kind, ...[x1, y1, x2, y2]) =>
    svg("line", { class: kind, x1: `${x1}%`, y1: `${y1}%`, x2: `${x2}%`, y2: `${y2}%` });
  const width = Math.min(4, x(1.4));
  const marks = points.map(({ ply, seat, share, isFatal }, at) => {
    const before = points[at - 1];
    const [top, height] = [Math.min(50, y(share)), Math.max(0.8, Math.abs(50 - y(share)))];
    const box = { x: `${x(ply) - width / 2}%`, width: `${width}%`, y: `${top}%`, height: `${height}%` };
    const dot = { cx: `${x(ply)}%`, cy: `${y(share)}%`, r: plies > 120 ? 1 : 2.5 };
    const trace = before && line("trace", x(before.ply), y(before.share), x(ply), y(share));
    const cross = isFatal && svg("text", { class: "fatal", x: `${x(ply)}%`, y: `${seat ? 62 : 38}%` }, "✕");
    if (cross) return svg("g", { class: `by-${seat}` }, share !== 0 && svg("rect", box), cross);
    return svg("g", { class: `by-${seat}` }, kind === "bars" ? svg("rect", box) : [trace, svg("circle", dot)]);
  });
  const cursor = line("cursor", 0, 0, 0, 100);
  const plot = svg("svg", { role: "img", "aria-label": title }, line("grid zero", 0, 50, 100, 50), marks, cursor);
  plot.addEventListener("click", (event) => {
    const box = plot.getBoundingClientRect();
    onPick(Math.round(((event.clientX - box.left) / box.width) * (plies + 1)));
  });
  const axis = el("div", { class: "ends" }, ends.map((end) => el("span", null, end)));
  return {
    element: el("figure", { class: "chart" }, el("figcaption", null, title), axis, plot),
    /** @param {number} ply */
    show: (ply) => setAttributes(cursor, { x1: `${x(ply)}%`, x2: `${x(ply)}%` }),
  };
}
