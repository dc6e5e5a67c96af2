// The formats and small components that the ladder's screens share.

import { el, fill } from "./dom.js";
import { refill, wideTable } from "./view-parts.js";
import { errorText } from "./words.js";

/** @import {Child} from "./dom.js" */
/** @import {VersionState} from "./ladder-types.js" */

/** @type {Record<VersionState, string>} */
export const STATE_WORDS = { unchecked: "Being checked", rejected: "Cannot play", faulty: "Fails a check", ready: "Plays" };

/** @param {number | null} elo */
export const formatRating = (elo) => (elo === null ? "–" : String(Math.round(elo) + 0).replace("-", "−"));

/**
 * A moment in the reader's own time zone.
 * @param {string} time
 */
export function formatMoment(time) {
  const day = /** @type {const} */ ({ day: "numeric", month: "short", year: "numeric" });
  return new Date(time).toLocaleString("en-GB", { ...day, hour: "2-digit", minute: "2-digit", timeZoneName: "short" });
}

/** @param {number} bytes */
export function formatSize(bytes) {
  const [shift, unit] = bytes >= 2 ** 30 ? [30, "GB"] : bytes >= 2 ** 20 ? [20, "MB"] : [10, "KB"];
  return `${Number((bytes / 2 ** shift).toFixed(1))} ${unit}`;
}

/** @type {(key: string, name: string) => HTMLElement} */
export const playerLink = (key, name) => el("a", { class: "name", href: `#player/${key}` }, name);

/**
 * A table that scrolls sideways. A column is its title, its cell for a row, and any classes.
 * @template Row
 * @param {string} label
 * @param {[string, (row: Row) => Child | Child[], string?][]} columns
 * @param {Row[]} rows
 * @param {(row: Row) => string | false} [look] A row's classes.
 */
export function dataTable(label, columns, rows, look) {
  const head = el("tr", null, columns.map(([title, , kind]) => el("th", { class: kind }, title)));
  const body = rows.map((row) => el("tr", { class: look?.(row) }, columns.map(([, cell, kind]) => el("td", { class: kind }, cell(row)))));
  return fill(wideTable(label), el("table", null, el("thead", null, head), el("tbody", null, body)));
}

/** A box that is filled anew only when its data changes, so that an update takes no focus or scroll from it. */
export function createPanel() {
  const element = el("div");
  let shown = "";
  /** @type {(data: unknown, make: () => Child | Child[]) => void} */
  function show(data, make) {
    const next = JSON.stringify(data);
    if (next === shown) return;
    shown = next;
    const focused = element.contains(document.activeElement) && document.activeElement?.id;
    const left = element.querySelector(".scrolls")?.scrollLeft ?? 0;
    refill(element, make());
    element.querySelector(".scrolls")?.scrollTo(left, 0);
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }
  return { element, show };
}

/** A line that says how the reader's last request went. */
export function createNotice() {
  const element = el("p", { class: "notice", role: "status" });
  /** @param {() => Promise<Child | Child[]>} request Gives what to say if it succeeds. */
  async function report(request) {
    try {
      fill(element, await request()).classList.remove("bad");
    } catch (error) {
      fill(element, errorText(error)).classList.add("bad");
    }
  }
  return { element, report };
}
