// The viewer: shows the screen that the address names, and keeps it up with the run.

import { el, fill } from "./dom.js";
import { changeEntry } from "./view-address.js";
import { crossScreen } from "./view-cross.js";
import { faultsScreen } from "./view-faults.js";
import { createViewFrame } from "./view-frame.js";
import { gamesScreen } from "./view-games.js";
import { replayScreen } from "./view-replay.js";
import { findRunSource } from "./view-source.js";
import { standingsScreen } from "./view-standings.js";
import { errorText } from "./words.js";

/** @import {ViewFrame} from "./view-frame.js" */
/** @import {RunSource, ShownRun, ViewScreen} from "./view-types.js" */

const POLL_MS = 1000;

/** @type {Map<string, {title: string, open: (run: ShownRun, query: URLSearchParams) => ViewScreen}>} */
const VIEW_TABS = new Map([
  ["standings", { title: "Standings", open: standingsScreen }],
  ["cross-table", { title: "Cross-table", open: crossScreen }],
  ["faults", { title: "Faults", open: faultsScreen }],
  ["games", { title: "Games", open: gamesScreen }],
]);

/**
 * @param {RunSource} source
 * @param {ViewFrame} frame
 */
async function runViewer(source, frame) {
  let news = await source.news("");
  if (!news.heading) return;
  const { heading, overview } = news;
  // A file of one game has no overview.
  const run = overview ? { source, heading, overview } : null;
  /** @type {ViewScreen | null} */
  let screen = null;
  let visits = 0;

  async function navigate() {
    const visit = ++visits;
    const [path, search] = location.hash.slice(1).split("?");
    const query = new URLSearchParams(search);
    const game = /^game\/([\da-f]+)$/i.exec(path)?.[1];
    screen?.leave?.();
    screen = null;
    const restoreScroll = changeEntry();
    frame.mark(game ? "games" : VIEW_TABS.has(path) ? path : "standings");
    try {
      const move = Number.parseInt(query.get("move") ?? "", 10);
      const next =
        run && !game
          ? (VIEW_TABS.get(path)?.open ?? standingsScreen)(run, query)
          : replayScreen(await source.game(run ? game : undefined), (run?.heading ?? heading).seats, move >= 0 ? move : Infinity, query.get("as"));
      if (visit !== visits) return;
      screen = next;
      fill(frame.main, next.element);
      await next.update?.();
      if (visit === visits) restoreScroll();
    } catch (error) {
      if (visit === visits) fill(frame.main, el("p", { class: "card empty", role: "alert" }, errorText(error)));
    }
  }

  frame.describe(heading, run, news.live);
  frame.warn(news.problem);
  window.addEventListener("hashchange", navigate);
  window.addEventListener("keydown", (event) => screen?.onKey?.(event));
  await navigate();

  // Even a finished run is watched: it may be continued, or a late entrant added.
  while (run && source.served) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (document.hidden) continue;
    try {
      news = await source.news(news.revision);
      frame.warn(news.problem && `Showing the run as it last could be read: ${news.problem}`);
      if (news.heading && news.overview) {
        const isOtherGame = news.heading.game !== run.heading.game;
        [run.heading, run.overview] = [news.heading, news.overview];
        await (isOtherGame ? navigate() : /** @type {ViewScreen | null} */ (screen)?.update?.());
      }
      frame.describe(run.heading, run, news.live);
    } catch (error) {
      frame.warn(errorText(error));
      frame.describe(run.heading, run, null);
    }
  }
}

const viewFrame = createViewFrame(VIEW_TABS);
runViewer(findRunSource(), viewFrame).catch((error) => viewFrame.warn(errorText(error)));
