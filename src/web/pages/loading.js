// Loading a saved game: reading the file, and asking who takes its seats.

import { closingButton, errorContent, openDialog } from "./dialogs.js";
import { el, fill } from "./dom.js";
import { askServer } from "./play-api.js";
import { offerWilling, playerMenu } from "./setup.js";
import { capitalised } from "./words.js";

/** @import { LoadGame, Preview, Setup } from "./play-types.js" */

const MAX_SAVED_BYTES = 1 << 20;

/** @param {File} file */
async function readSaved(file) {
  if (file.size > MAX_SAVED_BYTES) throw new Error(`${file.name} is over 1 MiB: no saved game is.`);
  // Unlike `file.text()`, a reader heeds a byte order mark.
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsText(file);
  });
  return String(reader.result ?? "");
}

/**
 * Throws if the file holds no game that can be loaded.
 * @param {File} file
 * @param {Setup} setup
 * @param {object} actions
 * @param {(request: LoadGame) => Promise<void>} actions.load Throws if the server refuses.
 * @param {boolean} actions.replacing Whether an unfinished game would be lost.
 */
export async function openLoading(file, setup, { load, replacing }) {
  const text = await readSaved(file);
  /** @type {Preview} */
  const { name, title, moves, finished, sides } = await askServer("preview", { text });
  if (finished && !replacing) return load({ text });

  const menus = sides.map(({ player }) => playerMenu(setup, player ?? "human"));
  const fields = sides.map(({ seat, name, player }, at) => {
    const stranger = player === null && el("small", { class: "muted" }, `${name} played it, and is not on offer.`);
    return el("label", { class: "field" }, capitalised(seat), menus[at], stranger);
  });
  if (!finished) offerWilling(menus, name, setup.opponent);
  const refusal = el("div", { class: "refusal", role: "alert" });
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    load({ text, players: [menus[0].value, menus[1].value] }).then(
      () => dialog.close(),
      (error) => fill(refusal, errorContent(error)),
    );
  }
  const warning = replacing && el("span", { class: "muted" }, "This replaces the game in progress.");
  const form = el(
    "form",
    { onsubmit },
    el("p", {}, `${title}, ${finished ? "which ended " : ""}${moves ? `after move ${moves}` : "before any move"}.`),
    !finished && el("div", { class: "options" }, fields),
    refusal,
    el("footer", {}, warning, closingButton("Cancel"), el("button", { class: "primary" }, "Load this game")),
  );
  const dialog = openDialog("Load a saved game", form);
}
