// Finding entrants by a part of their names, however it is typed.

import { el } from "./dom.js";

/** It takes ë for e and ø for o. */
const BASE_LETTERS = new Intl.Collator("en", { usage: "search", sensitivity: "base" });

/** @param {string} text */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toUpperCase();

/**
 * A search box whose text is kept in `query`, under `key`.
 * @param {URLSearchParams} query
 * @param {string} key
 * @param {() => void} changed
 */
export function createSearch(query, key, changed) {
  const box = el("input", { type: "search", value: query.get(key) });
  box.addEventListener("input", () => {
    if (box.value) query.set(key, box.value);
    else query.delete(key);
    changed();
  });
  /** @param {string} name */
  function finds(name) {
    const [whole, part] = [folded(name), folded(box.value.trim())];
    for (let at = 0; at + part.length <= whole.length; at++) {
      if (BASE_LETTERS.compare(whole.slice(at, at + part.length), part) === 0) return true;
    }
    return false;
  }
  return { box, finds };
}
