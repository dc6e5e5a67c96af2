// The play page's small dialogs: links, rules, resigning and refusals.

import { el } from "./dom.js";
import { seatTitle } from "./play-words.js";
import { errorText } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Game, GameChoice, Links, SeatIndex } from "./play-types.js" */

/**
 * Shows a modal dialog, which leaves the page when it is closed.
 * @param {string} title
 * @param {...(Child | Child[])} content
 */
export function openDialog(title, ...content) {
  const dialog = el(
    "dialog",
    { class: "card", "aria-label": title },
    el("h2", {}, title),
    ...content,
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * A button that closes its dialog, and then does `action`.
 * @param {string} label
 * @param {() => void} [action]
 */
export function closingButton(label, action) {
  const button = el("button", { type: "button" }, label);
  button.addEventListener("click", () => {
    button.closest("dialog")?.close();
    action?.();
  });
  return button;
}

/**
 * An error's first line, and any more, such as a compiler's, laid out as they were written.
 * @param {unknown} error
 */
export function errorContent(error) {
  const [first, ...rest] = errorText(error).split("\n");
  return [first, rest.length > 0 && el("pre", { tabindex: 0 }, rest.join("\n"))];
}

/**
 * @param {string} title
 * @param {unknown} error
 */
export function showRefusal(title, error) {
  const footer = el("footer", {}, closingButton("Close"));
  openDialog(title, el("div", { class: "refusal", role: "alert" }, errorContent(error)), footer);
}

/** @param {GameChoice} choice */
export function showRules({ title, rules }) {
  // The text is wrapped for a terminal. Only a blank line or a list's item is a true break.
  const paragraphs = rules
    .split(/\n\s*\n|\n(?=\s*(?:[-*]|\d+\.) )/)
    .map((text) => el("p", {}, text));
  const text = el("div", { tabindex: -1, autofocus: true, class: "prose" }, paragraphs);
  openDialog(`The rules of ${title}`, text, el("footer", {}, closingButton("Close")));
}

/**
 * @param {Game} game
 * @param {(seat: SeatIndex) => void} onResign
 */
export function confirmResignation(game, onResign) {
  const buttons = game.yours.map((seat) => {
    const button = closingButton(`Resign as ${seatTitle(game, seat)}`, () => onResign(seat));
    button.className = "danger";
    return button;
  });
  const footer = el("footer", {}, closingButton("Keep playing"), buttons);
  openDialog("Resign?", el("p", {}, "The game ends, and the other side wins."), footer);
}

/**
 * @param {Game} game
 * @param {Links} links
 */
export function showLinks(game, { seats, watch, local }) {
  const playing = seats.flatMap((link, seat) =>
    game.sides[seat].person ? [linkField(`Play ${seatTitle(game, seat)}`, link)] : [],
  );
  const reach = el(
    "p",
    { class: "muted" },
    "These links work only on this computer. To reach others, save the game and start ",
    el("code", {}, "arbiter play --listen 0.0.0.0"),
    ".",
  );
  openDialog(
    "Share this game",
    el("p", {}, "Whoever has a link can use it. Keep this page's own address to yourself."),
    playing,
    linkField("Watch", watch),
    local && reach,
    el("footer", {}, closingButton("Close")),
  );
}

/**
 * @param {string} label
 * @param {string} link
 */
function linkField(label, link) {
  const field = el("input", { readonly: true, value: link });
  field.addEventListener("focus", () => field.select());
  const copy = el("button", { "aria-live": "polite" }, "Copy");
  copy.addEventListener("click", async () => {
    field.select();
    // A page served over plain HTTP to another computer has no `navigator.clipboard`.
    try {
      await navigator.clipboard.writeText(link);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = document.execCommand("copy") ? "Copied" : "Copy it by hand";
    }
  });
  const visit = el(
    "a",
    { class: "button", href: link, target: "_blank", rel: "noreferrer" },
    "Open",
  );
  return el("div", { class: "link" }, el("label", { class: "field" }, label, field), copy, visit);
}
