// Draws a picture's trays: rows of cards, dice and tokens beside the board.

import { el, fill, svg } from "./dom.js";

/** @import { Item, Tray } from "./types.js" */

/** @typedef {Record<"last" | "selectable" | "selected" | "target", string[]>} ItemMarks */

/** Where each face of a die has its pips, on a grid of three by three that counts from 0. */
const DIE_FACES = new Map([
  ["1", [4]],
  ["2", [2, 6]],
  ["3", [2, 4, 6]],
  ["4", [0, 2, 6, 8]],
  ["5", [0, 2, 4, 6, 8]],
  ["6", [0, 2, 3, 5, 6, 8]],
]);

/**
 * Trays that fill `container`. With `onPick`, each item that has a name is a button.
 * @param {HTMLElement} container
 * @param {((name: string, isRepeat: boolean) => void) | undefined} onPick
 * @returns {{show: (trays: Tray[], marks: ItemMarks) => void}}
 */
export function createTrays(container, onPick) {
  let drawn = "";
  return {
    show(trays, marks) {
      const plan = JSON.stringify([trays, marks]);
      if (plan === drawn) return;
      drawn = plan;
      const focused = [...container.querySelectorAll("button")].findIndex((it) => it.matches(":focus"));
      const rows = trays.map(({ label, seat, items }) =>
        el(
          "div",
          { class: `tray seat-${seat ?? "none"}`, role: "group", "aria-label": label },
          label && el("span", { class: "tray-label" }, label),
          el("div", { class: "items" }, items.map((item) => drawItem(item, marks, onPick))),
        ),
      );
      fill(container, rows).hidden = !rows.length;
      container.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
    },
  };
}

/** @type {(item: Item, marks: ItemMarks, onPick?: (name: string, isRepeat: boolean) => void) => HTMLElement} */
function drawItem({ name, kind, text }, marks, onPick) {
  const shape = kind === "die" || kind === "card" ? kind : "token";
  const marked = Object.entries(marks).flatMap(([mark, names]) => (name && names.includes(name) ? [mark] : []));
  const pips = shape === "die" ? DIE_FACES.get(text ?? "") : undefined;
  const looks = [
    text === undefined && "face-down",
    /[♥♦♡♢]/.test(text ?? "") && "red",
    [...(text ?? "")].length > 3 && "wordy",
  ];
  const canPick = marked.includes("selectable") || marked.includes("target");
  const attributes = {
    // Not the bare word: `.card` is a panel of the page.
    class: ["item", `item-${shape}`, ...marked, ...looks].filter(Boolean).join(" "),
    "data-cell": name,
    "aria-label": [kind ?? shape, text ?? "face down", canPick && "can be picked"].filter(Boolean).join(", "),
  };
  const face = pips ? drawPips(pips) : text;
  if (!name || !onPick) return el("span", { ...attributes, role: "img" }, face);
  const pressed = String(marked.includes("selected"));
  return el("button", { ...attributes, "aria-pressed": pressed, onclick: ({ detail }) => onPick(name, detail > 1) }, face);
}

/** @param {number[]} pips */
function drawPips(pips) {
  const dots = pips.map((at) => svg("circle", { cx: 25 * (1 + (at % 3)), cy: 25 * (1 + Math.floor(at / 3)), r: 9.5 }));
  return svg("svg", { viewBox: "0 0 100 100" }, dots);
}
