// Showing the screen that the address names, whenever that changes.

import { el, fill } from "./dom.js";
import { changeEntry } from "./view-address.js";
import { errorText } from "./words.js";

/** @import {ViewFrame} from "./view-frame.js" */
/** @import {ViewScreen} from "./view-types.js" */

/**
 * @param {ViewFrame} frame
 * @param {(path: string, query: URLSearchParams) => Promise<ViewScreen>} open
 */
export function createNavigator(frame, open) {
  /** @type {ViewScreen | null} */
  let screen = null;
  let visits = 0;

  async function navigate() {
    const visit = ++visits;
    const [path, search] = location.hash.slice(1).split("?");
    screen?.leave?.();
    screen = null;
    const restoreScroll = changeEntry();
    try {
      const next = await open(path, new URLSearchParams(search));
      if (visit !== visits) return;
      screen = next;
      fill(frame.main, next.element);
      await next.update?.();
      if (visit === visits) restoreScroll();
    } catch (error) {
      if (visit === visits) fill(frame.main, el("p", { class: "card empty", role: "alert" }, errorText(error)));
    }
  }
  window.addEventListener("hashchange", navigate);
  window.addEventListener("keydown", (event) => screen?.onKey?.(event));
  return { navigate, update: async () => screen?.update?.() };
}
