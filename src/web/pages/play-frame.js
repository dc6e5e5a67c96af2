// The play page's banner and controls.

import { el, fill, setAttributes } from "./dom.js";
import { describeLastMove, describeOwnResult, describeStatus, describeViewer, ownSeat } from "./play-words.js";
import { seatEmblem } from "./sides.js";

/** @import { Game, Snapshot } from "./play-types.js" */

/** A board of more cells than this is too fine for a finger on a phone. */
const ZOOMABLE_CELLS = 64;
const PACES_MS = [0, 250, 500, 1000, 2000, 5000];

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
export const paceInput = /** @type {HTMLSelectElement} */ (byId("pace"));

/** @param {Snapshot} snapshot */
export function showControls({ game, role, links, pace_ms }) {
  const [host, live] = [role === "host", game?.ending ? null : game];
  const visible = {
    table: game,
    empty: !game,
    new: host,
    load: host,
    save: game?.can_save,
    rules: game,
    share: game && links,
    again: host && game?.ending,
    explanation: game?.ending?.explanation,
    pause: live?.can_pause,
    takeback: live?.can_take_back,
    draw: live?.can_draw,
    resign: live?.yours.length,
    flip: game?.frame.picture?.cells.length,
    zoom: (game?.frame.picture?.cells.length ?? 0) > ZOOMABLE_CELLS,
    pacing: host && live?.sides.every(({ person }) => !person),
  };
  for (const [id, shown] of Object.entries(visible)) byId(id).hidden = !shown;
  for (const id of ["takeback", "draw"]) byId(id).toggleAttribute("disabled", Boolean(live?.offer));
  const idle = host
    ? "Start a new game, or load a saved one."
    : "Waiting for the host to start a game.";
  fill(byId("empty"), idle);
  fill(byId("pause"), game?.paused ? "Resume" : "Pause").classList.toggle(
    "primary",
    !!game?.paused,
  );
  // Rebuilding the menu at every move would close it under the pointer.
  if (paceInput.value !== String(pace_ms)) {
    const paces = [...new Set([...PACES_MS, pace_ms])].sort((a, b) => a - b);
    const entries = paces.map((ms) => el("option", { value: ms }, ms ? `${ms / 1000} s` : "None"));
    fill(paceInput, entries).value = String(pace_ms);
  }
}

/** @param {Game} game */
export function showBanner(game) {
  // The banner wears the colours of this link's seat, or at a shared screen, of the seat to move.
  const featured = game.ending ? game.ending.winner : game.to_move;
  const seat = ownSeat(game) ?? (game.yours.length ? featured : null);
  setAttributes(document.body, {
    "data-game": game.name,
    "data-seat": seat,
    "data-own": ownSeat(game),
    "data-ended": game.ending !== null,
    "data-paused": game.paused && !game.ending,
  });
  const [status, emblem, last] = [describeStatus(game), seat ?? featured, describeLastMove(game)];
  const [result, note] = [describeOwnResult(game), game.frame.picture?.note];
  document.title = `${result ?? status} · ${game.title} · Arbiter`;
  fill(byId("title"), game.title);
  fill(byId("emblem"), emblem !== null && seatEmblem(game, emblem));
  fill(byId("identity"), describeViewer(game));
  const detail = result ? status : note;
  fill(byId("status"), result ?? status, detail && [" ", el("small", {}, detail)]);
  fill(byId("explanation"), game.ending?.explanation);
  const news = [last, note, result, status].filter(Boolean).join(". ");
  if (byId("announcer").textContent !== news) fill(byId("announcer"), news);
}
