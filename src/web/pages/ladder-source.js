// Where the ladder page's data comes from: the server, or the files of a static site.

import { el } from "./dom.js";
import { connect } from "./request.js";

/** @import {Ladder, Reader} from "./ladder-types.js" */

/** @returns {Promise<Omit<Ladder, "board">>} */
export async function openLadderSource() {
  // A static page says how to get from its folder to the top of its site.
  const top = document.querySelector("script[data-top]")?.getAttribute("data-top");
  if (typeof top !== "string") {
    const ask = connect("The ladder does not answer. This page will go on trying.");
    return { served: true, ask, reader: await ask("reader") };
  }
  /** @type {Reader} */
  const reader = await loadReply("data/reader.js");
  const own = new Set(reader.own_routes);
  return { served: false, reader, ask: (route) => loadReply(`${own.has(route) ? "" : top}data/${route}.js`) };
}

/**
 * Runs a script that leaves a reply on its own element.
 * @param {string} src
 * @returns {Promise<any>}
 */
function loadReply(src) {
  return new Promise((resolve, reject) => {
    const script = el("script", { src });
    script.addEventListener("load", () => resolve(Reflect.get(script, "reply")));
    script.addEventListener("error", () => reject(new Error("That is not in this site.")));
    document.head.append(script);
    script.remove();
  });
}
