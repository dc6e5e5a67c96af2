// The viewer's header: the run's heading, the tabs and any warning.

import { el, fill, setAttributes } from "./dom.js";
import { counted, faultTotal, grouped } from "./view-parts.js";
import { humanise } from "./words.js";

/** @import {Heading, ShownRun} from "./view-types.js" */

/** @typedef {ReturnType<typeof createViewFrame>} ViewFrame */

/** @param {string[]} days The first and the last, as `2026-03-02`. */
function formatDays(days) {
  const [first, last] = days.map((day) => new Date(day));
  const format = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });
  return first <= last ? format.formatRange(first, last) : null;
}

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
    /** @type {(heading: Heading, run: ShownRun | null, live: boolean | null) => void} */
    describe(heading, run, live) {
      document.title = `${heading.title} · Arbiter`;
      fill(title, heading.title);
      if (!run) return void fill(subtitle, heading.game);
      const { standings, format, days, games, missing, complete, faults } = run.overview;
      const kind = standings.length === 2 ? "Match" : humanise(format.replace("-", " "));
      const staff = standings.filter((line) => line.rank === null).length;
      const field = `${counted(standings.length - staff, "engine")}${staff ? ` and ${staff} staff` : ""}`;
      fill(subtitle, [heading.game, kind, field, days && formatDays(days), heading.name].filter(Boolean).join(" · "));
      const state = complete ? "Finished" : live ? "Live" : live === false ? "Not running" : "Unfinished";
      const progress = `${missing ? `${grouped(games)} of ` : ""}${counted(games + missing, "game")}`;
      const look = complete ? "finished" : live ? "live" : "unfinished";
      setAttributes(fill(status, `${state} · ${progress}`), { class: `run-state ${look}`, hidden: false });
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
