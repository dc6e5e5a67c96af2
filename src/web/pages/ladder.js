// A ladder's page, for whoever's link it is: shows the screen that the address names, and keeps it current.

import { leaderboardScreen } from "./ladder-board.js";
import { playerScreen } from "./ladder-player.js";
import { openLadderSource } from "./ladder-source.js";
import { classScreen, forfeitsScreen, queueScreen } from "./ladder-staff.js";
import { formatMoment } from "./ladder-words.js";
import { bracketScreen } from "./view-bracket.js";
import { createViewFrame } from "./view-frame.js";
import { createNavigator } from "./view-navigator.js";
import { counted, grouped } from "./view-parts.js";
import { replayScreen } from "./view-replay.js";
import { errorText } from "./words.js";

/** @import {Ladder} from "./ladder-types.js" */
/** @import {ViewFrame} from "./view-frame.js" */
/** @import {ViewScreen} from "./view-types.js" */

const LADDER_POLL_MS = 2000;

/**
 * The screens that have a tab, by URL fragment. The first is where the reader begins.
 * @param {Ladder} ladder
 */
function ladderTabs(ladder) {
  const { key, role } = ladder.reader;
  /** @type {Map<string, {title: string, open: (ladder: Ladder, query: URLSearchParams) => ViewScreen}>} */
  const tabs = new Map();
  if (key) tabs.set(`player/${key}`, { title: "Your engine", open: (ladder, query) => playerScreen(ladder, query, key) });
  /** @param {string[]} names */
  function gamesOf(names) {
    const [first, second] = names.map((name) => ladder.board.standings.find((row) => row.name === name)?.key);
    return `#player/${first}?against=${second}`;
  }
  if (ladder.board.bracket.length) tabs.set("bracket", { title: "Bracket", open: (_, query) => bracketScreen(() => ladder.board.bracket, query, gamesOf) });
  tabs.set("leaderboard", { title: "Leaderboard", open: leaderboardScreen });
  if (role === "staff") {
    tabs.set("class", { title: "Class", open: classScreen });
    tabs.set("queue", { title: "Queue", open: queueScreen });
    tabs.set("faults", { title: "Faults", open: forfeitsScreen });
  }
  return tabs;
}

/** @type {(frame: ViewFrame, ladder: Ladder) => void} */
function labelLadder(frame, { board: { heading, deadline, games, missing }, reader, served }) {
  const facts = [heading.game, reader.role === "staff" && "The staff's page", deadline && `Deadline ${formatMoment(deadline)}`];
  const progress = `${counted(games, "game")}${missing ? ` · ${grouped(missing)} to come` : ""}`;
  frame.label(heading.title, facts, progress, !missing ? "finished" : served ? "live" : "unfinished");
}

/** @param {ViewFrame} frame */
async function runLadder(frame) {
  const source = await openLadderSource();
  /** @type {Ladder} */
  const ladder = { ...source, board: await source.ask("board") };
  const tabs = ladderTabs(ladder);
  frame.offer(tabs);
  labelLadder(frame, ladder);
  const screens = createNavigator(frame, async (path, query) => {
    const [, kind, key] = /^(game|player)\/(\w[\w.-]*)$/.exec(path) ?? [];
    const [tab, screen] = [...tabs].find(([key]) => key === path) ?? [...tabs][0];
    frame.mark(kind ? path : tab);
    if (kind === "game") return replayScreen(await ladder.ask(`games/${key}`), ladder.board.heading.seats, query);
    return kind ? playerScreen(ladder, query, key) : screen.open(ladder, query);
  });
  await screens.navigate();

  let known = null;
  while (ladder.served) {
    await new Promise((resolve) => setTimeout(resolve, LADDER_POLL_MS));
    if (document.hidden) continue;
    try {
      const { revision, problem } = await ladder.ask("revision");
      if (revision !== known) {
        ladder.board = await ladder.ask("board");
        labelLadder(frame, ladder);
        await screens.update();
      }
      known = revision;
      frame.warn(problem);
    } catch (error) {
      known = null;
      frame.warn(errorText(error));
    }
  }
}

const ladderFrame = createViewFrame();
runLadder(ladderFrame).catch((error) => ladderFrame.warn(errorText(error)));
