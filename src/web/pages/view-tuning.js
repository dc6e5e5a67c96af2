// A tuning run's parameters: a plot of how each has moved.

import { el, fill, svg } from "./dom.js";
import { counted, createPager, titledCard } from "./view-parts.js";

/** @import {ShownRun, TunedParameter, ViewScreen} from "./view-types.js" */

const PLOTS_A_PAGE = 60;

/**
 * @param {ShownRun} run
 * @returns {ViewScreen}
 */
export function tuningScreen(run) {
  const [plots, remark] = [el("div", { class: "charts" }), el("p", { class: "remark" })];
  let page = 1;
  const pager = createPager("parameters", "Page", (wanted) => {
    page = wanted;
    update();
  });

  function update() {
    const { parameters, games, complete } = run.overview;
    const meaning = "Each plot spans its parameter's range, with a grey line at its start.";
    fill(remark, `${complete ? "After all" : "So far, after"} ${counted(games, "game")}. ${meaning}`);
    fill(plots, parameters.slice((page - 1) * PLOTS_A_PAGE, page * PLOTS_A_PAGE).map(parameterPlot));
    pager.show(page, Math.ceil(parameters.length / PLOTS_A_PAGE));
  }
  return { element: titledCard("Parameters", remark, plots, pager.element), update };
}

/** @param {TunedParameter} parameter */
function parameterPlot({ name, value, start, min, max, path }) {
  const games = Math.max(1, path.at(-1)?.[0] ?? 0);
  /** @param {number} at */
  const y = (at) => 97 - (94 * (at - min)) / (max - min);
  const points = path.map(([after, at]) => `${(100 * after) / games},${y(at)}`).join(" ");
  const label = `${name}: ${value}, from ${start}`;
  const frame = { role: "img", "aria-label": label, viewBox: "0 0 100 100", preserveAspectRatio: "none" };
  return el(
    "figure",
    { class: "chart parameter" },
    el("figcaption", null, label),
    el("div", { class: "ends" }, el("span", null, max), el("span", null, min)),
    svg("svg", frame, svg("line", { class: "grid zero", x1: 0, x2: 100, y1: y(start), y2: y(start) }), svg("polyline", { class: "trace", points })),
  );
}
