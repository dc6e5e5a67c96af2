// Whose view of a game with secrets the play page shows, and handing a shared screen over.

import { el, fill } from "./dom.js";
import { byId } from "./play-frame.js";
import { seatTitle } from "./play-words.js";

/** @import { Game, SeatIndex } from "./play-types.js" */

/**
 * @param {Game} game
 * @param {(seat: SeatIndex | null) => void} onView Asks for a seat's view, or for the link's own.
 */
export function showCurtain(game, onView) {
  const { view, movers, yours, can_see_all: isOpen } = game;
  const isShared = game.secrets && yours.length === 2 && !isOpen;
  /** @type {SeatIndex[]} */
  const seats = [0, 1];
  /** @type {(label: string, seat: SeatIndex | null, look: import("./dom.js").Attributes) => HTMLElement} */
  const button = (label, seat, look) => el("button", { ...look, onclick: () => onView(seat) }, label);

  const [curtain, views] = [byId("curtain"), byId("views")];
  // The buttons outlive a snapshot that does not change them, so that a click is not lost.
  const plan = JSON.stringify([game.id, view, isShared && movers, isOpen]);
  if (curtain.dataset.plan === plan) return;
  curtain.dataset.plan = plan;

  curtain.hidden = view !== "none";
  byId("board").hidden = byId("tray").hidden = !curtain.hidden;
  if (isShared) {
    const next = movers.length ? `Pass the screen to ${seatTitle(game, movers[0])}` : "The game has stopped";
    const offers = seats.map((seat) =>
      button(`Show ${seatTitle(game, seat)}'s side`, seat, { class: seat === movers[0] && "primary" }),
    );
    const advice = "The other player should look away. On two screens, use the links under Share.";
    fill(curtain, el("h2", {}, next), el("p", { class: "muted" }, advice), el("div", {}, offers));
  } else {
    const why = "A watcher could tell a player what they see, so the game is shown once it has a result.";
    fill(curtain, el("h2", {}, "This game has secrets"), el("p", { class: "muted" }, why));
  }

  if (game.secrets && isOpen) {
    const each = seats.map((seat) =>
      button(`As ${seatTitle(game, seat)}`, seat, { "aria-pressed": String(view === seat) }),
    );
    fill(views, button("Whole game", null, { "aria-pressed": String(view === "whole") }), each);
  } else if (isShared && typeof view === "number") {
    const isDone = movers.length > 0 && !movers.includes(view);
    const label = isDone ? `Hand over to ${seatTitle(game, movers[0])}` : "Hide my side";
    fill(views, button(label, null, { class: isDone && "primary" }));
  } else {
    fill(views);
  }
  views.hidden = !views.children.length;
}
