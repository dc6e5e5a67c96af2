// The faults screen: who forfeited, by cause, and who could not play at all.

import { el } from "./dom.js";
import { counted, countList, emptyNote, faultTotal, linkIfHeld, refill, titledCard } from "./view-parts.js";
import { humanise } from "./words.js";

/** @import {Overview, ShownRun, ViewScreen} from "./view-types.js" */

const FAULT_MEANINGS = new Map([
  ["timeout", "No reply in time."],
  ["illegal_move", "A move that the rules refuse."],
  ["bad_message", "A reply that is out of place, lacks a field or has the wrong id."],
  ["crash", "The engine exited, closed its output or reported an error."],
  ["output_limit", "A line of its output was too long."],
  ["memory_limit", "The engine held more memory than allowed."],
]);

/**
 * @param {ShownRun} run
 * @returns {ViewScreen}
 */
export function faultsScreen(run) {
  const [causes, asides] = [el("div", { class: "columns" }), el("div")];
  let listed = "";
  return {
    element: el("div", { class: "stack" }, causes, asides),
    update() {
      const { faults, set_aside } = run.overview;
      const cards = [...faults].sort((a, b) => faultTotal(b) - faultTotal(a)).map((fault) => causeCard(run, fault));
      refill(causes, cards.length ? cards : titledCard("Faults", emptyNote("No engine has forfeited a game.")));
      // Rebuilding the list would close whatever is being read.
      if (listed !== (listed = JSON.stringify(set_aside))) refill(asides, set_aside.length > 0 && asideCard(set_aside));
    },
  };
}

/** @param {Overview["set_aside"]} engines */
function asideCard(engines) {
  const entries = engines.map(({ name, why }) =>
    why === null
      ? el("p", null, name)
      : el("details", null, el("summary", null, name), el("pre", { class: "log", tabindex: 0 }, why)),
  );
  return titledCard("Set aside", el("p", { class: "muted" }, "These did not build or launch, and played no games."), entries);
}

/** @type {(run: ShownRun, fault: Overview["faults"][number]) => HTMLElement} */
function causeCard({ source }, fault) {
  const counts = fault.culprits
    .map(([player, count]) => ({ label: player, href: source.link({ player, fault: fault.cause }), count }))
    .sort((a, b) => b.count - a.count);
  const all = linkIfHeld(source.link({ fault: fault.cause }), {}, counted(faultTotal(fault), "forfeit"));
  const meaning = el("p", { class: "muted" }, FAULT_MEANINGS.get(fault.cause), " ", all);
  return titledCard(humanise(fault.cause), meaning, countList(counts, faultTotal(fault)));
}
