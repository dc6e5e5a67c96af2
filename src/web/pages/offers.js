// Draws and takebacks on the play page: offering one, and answering the other person's.

import { closingButton, openDialog } from "./dialogs.js";
import { el, fill } from "./dom.js";
import { byId } from "./play-frame.js";
import { ownSeat, seatTitle } from "./play-words.js";

/** @import { Game, OfferKind } from "./play-types.js" */

/** @typedef {(route: string, body: object) => void} Send */

/**
 * @param {Game} game
 * @param {OfferKind} kind
 * @param {Send} send
 */
export function makeOffer(game, kind, send) {
  // At a shared screen, it is the last move that is taken back.
  const offer = () => send("offer", { id: game.id, kind, seat: ownSeat(game) ?? game.moves.at(-1)?.seat ?? 0 });
  if (kind === "takeback" || ownSeat(game) !== null) return offer();
  const footer = el("footer", {}, closingButton("Keep playing"), closingButton("Agree to a draw", offer));
  openDialog("A draw?", el("p", {}, "If both of you agree, the game ends."), footer);
}

/**
 * @param {Game} game
 * @param {Send} send
 */
export function showOffer(game, send) {
  const [box, { id, offer, yours }] = [byId("offer"), game];
  // The buttons outlive a snapshot that does not change them, so that a click is not lost.
  const plan = JSON.stringify([id, offer]);
  if (box.dataset.plan === plan) return;
  box.dataset.plan = plan;
  box.hidden = !offer;
  if (!offer) return void fill(box);
  const { kind, seat } = offer;
  /** @type {(label: string, accept: boolean) => HTMLElement} */
  const button = (label, accept) =>
    el("button", { class: accept && "primary", onclick: () => send("answer", { id, kind, accept }) }, label);
  const isOwn = ownSeat(game) === seat;
  const [own, theirs] = kind === "draw" ? ["offer a draw", "offers a draw"] : ["ask to take back your move", "asks to take back their move"];
  const buttons = isOwn ? [button("Withdraw", false)] : yours.length ? [button("Accept", true), button("Decline", false)] : [];
  fill(box, el("p", {}, isOwn ? `You ${own}.` : `${seatTitle(game, seat)} ${theirs}.`), buttons);
}
