// The header of the viewer and of a ladder: the run's heading, the tabs and any warning.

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

export function createViewFrame() {
  const [title, subtitle, status] = [el("h1"), el("p", { class: "muted" }), el("span", { hidden: true })];
  const [nav, forfeits] = [el("nav", { hidden: true }), el("small")];
  const [main, problem] = [el("main"), el("p", { class: "problem", role: "alert", hidden: true })];
  const top = el("div", { class: "masthead" }, el("div", null, title, subtitle), status);
  document.body.append(el("header", { class: "view-header" }, top, nav), problem, main);

  /** @type {(heading: string, facts: unknown[], state?: string, look?: "finished" | "live" | "unfinished") => void} */
  function label(heading, facts, state, look) {
    document.title = `${heading} · Arbiter`;
    fill(title, heading);
    fill(subtitle, facts.filter(Boolean).join(" · "));
    setAttributes(fill(status, state), { class: `run-state ${look}`, hidden: !state });
  }

  return {
    main,
    label,
    /** @param {Map<string, {title: string}>} screens The screens that have a tab, by URL fragment. */
    offer(screens) {
      const tabs = [...screens].map(([key, tab]) => el("a", { href: `#${key}` }, tab.title, key === "faults" && forfeits));
      fill(nav, tabs).hidden = !tabs.length;
    },
    /** @type {(heading: Heading, run: ShownRun | null, live: boolean | null) => void} */
    describe(heading, run, live) {
      if (!run) return label(heading.title, [heading.game]);
      const { standings, format, days, games, missing, complete, faults } = run.overview;
      const kind = standings.length === 2 && format !== "ladder" ? "Match" : humanise(format.replace("-", " "));
      const staff = standings.filter((line) => line.rank === null).length;
      const field = `${counted(standings.length - staff, "engine")}${staff ? ` and ${staff} staff` : ""}`;
      const state = complete ? "Finished" : live ? "Live" : live === false ? "Not running" : "Unfinished";
      const progress = `${missing ? `${grouped(games)} of ` : ""}${counted(games + missing, "game")}`;
      const facts = [heading.game, kind, field, days && formatDays(days), heading.name];
      label(heading.title, facts, `${state} · ${progress}`, complete ? "finished" : live ? "live" : "unfinished");
      const total = faults.reduce((sum, fault) => sum + faultTotal(fault), 0);
      fill(forfeits, total > 0 && grouped(total));
    },
    /** @param {string} key */
    mark(key) {
      for (const tab of nav.querySelectorAll("a")) setAttributes(tab, { "aria-current": tab.hash === `#${key}` && "page" });
    },
    /** @param {string | null} text */
    warn(text) {
      if (problem.textContent !== (text ?? "")) fill(problem, text).hidden = !text;
    },
  };
}
