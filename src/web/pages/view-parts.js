// The number formats and small components that the viewer's screens share.

import { el, fill, svg } from "./dom.js";

/** @import {Attributes, Child} from "./dom.js" */
/** @import {Overview} from "./view-types.js" */

/** @param {number} number */
export const grouped = (number) => number.toLocaleString("en");

/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} number */
export const signed = (number) => `${number > 0 ? "+" : number < 0 ? "−" : ""}${grouped(Math.abs(number))}`;

/** @param {number} points */
export const formatPoints = (points) =>
  points % 1 ? `${points < 1 ? "" : grouped(Math.floor(points))}½` : grouped(points);

/** @type {(part: number, whole: number) => string} */
export const formatPercent = (part, whole) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : "–");

/** @param {number} micros */
export function formatTime(micros) {
  const seconds = Math.round(micros / 1e6);
  if (seconds >= 60) return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  const [size, unit] = micros >= 999_500 ? [1e6, "s"] : micros >= 1e3 ? [1e3, "ms"] : [1, "µs"];
  return `${Number((micros / size).toPrecision(3))} ${unit}`;
}

/** @param {{winner: number | null, reason: string}} game */
export function scoreline({ winner, reason }) {
  if (winner !== null) return winner ? "0–1" : "1–0";
  return reason === "double_forfeit" ? "0–0" : "½–½";
}

/** @param {Overview["faults"][number]} fault */
export function faultTotal({ culprits }) {
  return culprits.reduce((sum, [, count]) => sum + count, 0);
}

/** @type {(title: string, ...children: (Child | Child[])[]) => HTMLElement} */
export const titledCard = (title, ...children) =>
  el("section", { class: "card" }, el("h2", null, title), ...children);

/** @param {string} text */
export const emptyNote = (text) => el("p", { class: "empty" }, text);

/** @type {(href: string | null, attributes: Attributes, ...content: Child[]) => HTMLElement} */
export const linkIfHeld = (href, attributes, ...content) => el(href ? "a" : "span", { ...attributes, href }, ...content);

/** @type {(name: string, href: string | null) => HTMLElement} */
export const nameLink = (name, href) => linkIfHeld(href, { class: "name" }, name);

/** @param {string} label */
export const wideTable = (label) => el("div", { class: "scrolls", tabindex: 0, role: "group", "aria-label": label });

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export const labelled = (label, control) =>
  el("label", { class: "field" }, el("span", null, label), control);

/** @param {string} path An SVG path on a 16 by 16 grid. */
export const controlIcon = (path) =>
  svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: path }));

/**
 * A bar that is `share` full, from 0 to 1.
 * @param {number} share
 */
function shareBar(share) {
  const bar = el("span");
  bar.style.width = `${100 * share}%`;
  return el("span", { class: "share", "aria-hidden": "true" }, bar);
}

/**
 * Counts as links, each with a bar of its share of `whole`.
 * @param {{label: string, href: string | null, count: number}[]} counts
 * @param {number} whole
 */
export function countList(counts, whole) {
  const items = counts.map(({ label, href, count }) =>
    el("li", null, nameLink(label, href), shareBar(count / (whole || 1)), el("b", null, grouped(count))),
  );
  return el("ul", { class: "counts" }, items);
}

/**
 * Like `fill`, but a link that had the focus passes it to its successor.
 * @type {(container: Element, ...children: (Child | Child[])[]) => void}
 */
export function refill(container, ...children) {
  const focused = container.contains(document.activeElement) ? document.activeElement : null;
  const href = focused?.getAttribute("href");
  fill(container, ...children);
  if (!href) return;
  const links = [...container.querySelectorAll("a")];
  links.find((link) => link.getAttribute("href") === href)?.focus({ preventScroll: true });
}

/**
 * Controls for turning pages, which count from 1. They hide while there is only one.
 * @param {string} noun What is paged.
 * @param {string} label
 * @param {(page: number) => void} turn
 */
export function createPager(noun, label, turn) {
  let [at, last] = [1, 1];
  /** @param {number} page */
  const go = (page) => turn(Math.min(last, Math.max(1, Math.round(page) || 1)));
  const back = el("button", { "aria-label": `Previous ${noun}`, onclick: () => go(at - 1) }, "‹");
  const on = el("button", { "aria-label": `Next ${noun}`, onclick: () => go(at + 1) }, "›");
  const field = el("input", { type: "number", min: 1, "aria-label": `Page of ${noun}` });
  field.addEventListener("change", () => go(field.valueAsNumber));
  const total = el("span", { class: "muted" });
  const title = el("span", { class: "muted" }, label);
  const element = el("div", { class: "pager", hidden: true }, title, back, field, total, on);
  /** @type {(page: number, pages: number) => void} */
  function show(page, pages) {
    if (page !== at || document.activeElement !== field) field.value = String(page);
    [at, last] = [page, pages];
    element.hidden = pages <= 1;
    [back.disabled, on.disabled] = [page <= 1, page >= pages];
    fill(total, `of ${grouped(pages)}`);
  }
  return { element, show };
}
