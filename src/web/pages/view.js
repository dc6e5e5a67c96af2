// The viewer: shows the screen that the address names, and keeps it up with the run.

import { bracketScreen } from "./view-bracket.js";
import { crossScreen } from "./view-cross.js";
import { faultsScreen } from "./view-faults.js";
import { createViewFrame } from "./view-frame.js";
import { gamesScreen } from "./view-games.js";
import { createNavigator } from "./view-navigator.js";
import { replayScreen } from "./view-replay.js";
import { findRunSource } from "./view-source.js";
import { standingsScreen } from "./view-standings.js";
import { tuningScreen } from "./view-tuning.js";
import { errorText } from "./words.js";

/** @import {ViewFrame} from "./view-frame.js" */
/** @import {RunSource, ShownRun, ViewScreen} from "./view-types.js" */

const POLL_MS = 1000;

/** @type {Map<string, {title: string, open: (run: ShownRun, query: URLSearchParams) => ViewScreen}>} */
const VIEW_TABS = new Map([
  ["bracket", { title: "Bracket", open: (run, query) => bracketScreen(() => run.overview.bracket, query, ([player, opponent]) => run.source.link({ player, opponent })) }],
  ["parameters", { title: "Parameters", open: tuningScreen }],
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
  const tabs = new Map([...VIEW_TABS].filter(([key]) => run && ((key !== "bracket" && key !== "parameters") || run.overview[key].length)));
  const screens = createNavigator(frame, async (path, query) => {
    const game = /^game\/([\da-f]+)$/i.exec(path)?.[1];
    if (!run || game) {
      frame.mark("games");
      return replayScreen(await source.game(run ? game : undefined), (run?.heading ?? heading).seats, query);
    }
    const [tab, screen] = [...tabs].find(([key]) => key === path) ?? [...tabs][0];
    frame.mark(tab);
    return screen.open(run, query);
  });
  frame.offer(tabs);
  frame.describe(heading, run, news.live);
  frame.warn(news.problem);
  await screens.navigate();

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
        await (isOtherGame ? screens.navigate() : screens.update());
      }
      frame.describe(run.heading, run, news.live);
    } catch (error) {
      frame.warn(errorText(error));
      frame.describe(run.heading, run, null);
    }
  }
}

const viewFrame = createViewFrame();
runViewer(findRunSource(), viewFrame).catch((error) => viewFrame.warn(errorText(error)));
