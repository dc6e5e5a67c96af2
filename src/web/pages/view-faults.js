// The faults screen: who forfeited, by cause, and who could not play at all.

import { el } from "./dom.js";
import { counted, countList, emptyNote, faultTotal, gamesLink, refill, titledCard } from "./view-parts.js";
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
  const causes = el("div", { class: "columns" });
  const { set_aside } = run.overview;
  const asides = set_aside.map(({ name, why }) =>
    why === null
      ? el("p", null, name)
      : el("details", null, el("summary", null, name), el("pre", { class: "log" }, why)),
  );
  const because = el("p", { class: "muted" }, "These did not build or launch, and played no games.");
  return {
    element: el("div", { class: "stack" }, causes, asides.length > 0 && titledCard("Set aside", because, asides)),
    update() {
      const cards = [...run.overview.faults].sort((a, b) => faultTotal(b) - faultTotal(a)).map(causeCard);
      refill(causes, cards.length ? cards : titledCard("Faults", emptyNote("No engine has forfeited a game.")));
    },
  };
}

/** @param {Overview["faults"][number]} fault */
function causeCard(fault) {
  const counts = fault.culprits
    .map(([player, count]) => ({ label: player, href: gamesLink({ player, fault: fault.cause }), count }))
    .sort((a, b) => b.count - a.count);
  const all = el("a", { href: gamesLink({ fault: fault.cause }) }, counted(faultTotal(fault), "forfeit"));
  const meaning = el("p", { class: "muted" }, FAULT_MEANINGS.get(fault.cause), " ", all);
  return titledCard(humanise(fault.cause), meaning, countList(counts, faultTotal(fault)));
}
