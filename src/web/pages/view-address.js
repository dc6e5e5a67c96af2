// The viewer's place in the browser's history, so that Back finds a screen as it was left.

/** @type {Map<number, number[]>} How far the page and each wide table were scrolled, by entry. */
const scrolls = new Map();
let currentEntry = 0;

history.scrollRestoration = "manual";

/**
 * Puts what a screen now shows into its address, without adding an entry.
 * @param {string} path
 * @param {URLSearchParams} query
 */
export function setAddress(path, query) {
  history.replaceState(history.state, "", `#${path}${String(query) ? `?${query}` : ""}`);
}

/**
 * Notes the scroll of the screen that is being left. Call it once the address has changed.
 * @returns {() => void} Scrolls the next screen to where it was last, or to its top.
 */
export function changeEntry() {
  const tables = () => [...document.querySelectorAll(".scrolls")];
  scrolls.set(currentEntry, [window.scrollY, ...tables().map((table) => table.scrollLeft)]);
  if (!history.state?.entry) history.replaceState({ entry: Math.random() }, "");
  currentEntry = history.state.entry;
  const [top = 0, ...lefts] = scrolls.get(currentEntry) ?? [];
  return () => {
    window.scrollTo(0, top);
    tables().forEach((table, at) => (table.scrollLeft = lefts[at] ?? 0));
  };
}
