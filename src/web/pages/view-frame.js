// The viewer's header: the run's heading, the tabs and any warning.

import { el, fill, setAttributes } from "./dom.js";
import { counted, faultTotal, grouped } from "./view-parts.js";
import { humanise } from "./words.js";

/** @import {Heading, ShownRun} from "./view-types.js" */

/** @typedef {ReturnType<typeof createViewFrame>} ViewFrame */

/** @param {Map<string, {title: string}>} screens The screens that have a tab, by URL fragment. */
export function createViewFrame(screens) {
  const [title, subtitle, status] = [el("h1"), el("p", { class: "muted" }), el("span", { hidden: true })];
  const counts = new Map([...screens.keys()].map((key) => [key, el("small")]));
  const tabs = [...screens].map(([key, tab]) => el("a", { href: `#${key}` }, tab.title, counts.get(key)));
  const nav = el("nav", { hidden: true }, tabs);
  const [main, problem] = [el("main"), el("p", { class: "problem", role: "alert", hidden: true })];
  const top = el("div", { class: "masthead" }, el("div", null, title, subtitle), status);
  document.body.append(el("header", { class: "view-header" }, top, nav), problem, main);
  return {
    main,
    /** @type {(heading: Heading, run: ShownRun | null, live: boolean) => void} */
    describe({ name, game }, run, live) {
      document.title = `${name} · Arbiter`;
      fill(title, name);
      if (!run) return void fill(subtitle, game);
      const { standings, format, games, missing, complete, faults } = run.overview;
      const kind = standings.length === 2 ? "Match" : humanise(format.replace("-", " "));
      fill(subtitle, [game, kind, counted(standings.length, "engine")].join(" · "));
      const state = complete ? "Finished" : live ? "Live" : "Unfinished";
      const progress = `${missing ? `${grouped(games)} of ` : ""}${counted(games + missing, "game")}`;
      setAttributes(fill(status, `${state} · ${progress}`), { class: `run-state ${state.toLowerCase()}`, hidden: false });
      const forfeits = faults.reduce((sum, fault) => sum + faultTotal(fault), 0);
      counts.get("faults")?.replaceChildren(...(forfeits ? [grouped(forfeits)] : []));
      nav.hidden = false;
    },
    /** @param {string} key */
    mark(key) {
      for (const tab of tabs) setAttributes(tab, { "aria-current": tab.hash === `#${key}` && "page" });
    },
    /** @param {string | null} text */
    warn(text) {
      if (problem.textContent !== (text ?? "")) fill(problem, text).hidden = !text;
    },
  };
}
