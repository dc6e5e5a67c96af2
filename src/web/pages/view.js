// The viewer: its heading and tabs, the screen that the address names, and keeping up with a run.

import { el, fill, setAttributes } from "./dom.js";
import { crossScreen } from "./view-cross.js";
import { faultTotal, faultsScreen } from "./view-faults.js";
import { gamesScreen } from "./view-games.js";
import { counted, grouped, inWords } from "./view-parts.js";
import { replayScreen } from "./view-replay.js";
import { findRunSource } from "./view-source.js";
import { standingsScreen } from "./view-standings.js";

/** @import {Heading, RunSource, ShownRun, ViewScreen} from "./view-types.js" */

const POLL_MS = 1000;
/** A run counts as live for this long after it was seen to grow. */
const LIVE_MS = 60_000;

/** @type {Map<string, {title: string, open: (run: ShownRun, query: URLSearchParams) => ViewScreen}>} */
const VIEW_TABS = new Map([
  ["standings", { title: "Standings", open: standingsScreen }],
  ["cross-table", { title: "Cross-table", open: crossScreen }],
  ["faults", { title: "Faults", open: faultsScreen }],
  ["games", { title: "Games", open: gamesScreen }],
]);

/** The parts of the page that every screen has. */
function createViewFrame() {
  const [title, subtitle, status] = [el("h1"), el("p", { class: "muted" }), el("span", { hidden: true })];
  const counts = new Map([...VIEW_TABS.keys()].map((key) => [key, el("small")]));
  const tabs = [...VIEW_TABS].map(([key, tab]) => el("a", { href: `#${key}` }, tab.title, counts.get(key)));
  const nav = el("nav", { hidden: true }, tabs);
  const [main, problem] = [el("main"), el("p", { class: "problem", role: "alert", hidden: true })];
  const top = el("div", { class: "masthead" }, el("div", null, title, subtitle), status);
  document.body.append(el("header", { class: "view-header" }, top, nav), problem, main);
  return {
    main,
    /** @type {(heading: Heading, run: ShownRun | null, live: boolean) => void} */
    describe({ name, game }, run, live) {
      document.title = `${name} · Arbiter`;
      fill(title, name);
      if (!run) return void fill(subtitle, game);
      const { standings, format, games, missing, complete, faults } = run.overview;
      const kind = standings.length === 2 ? "Match" : inWords(format.replace("-", " "));
      fill(subtitle, [game, kind, counted(standings.length, "engine")].join(" · "));
      const state = complete ? "Finished" : live ? "Live" : "Unfinished";
      const progress = `${missing ? `${grouped(games)} of ` : ""}${counted(games + missing, "game")}`;
      setAttributes(fill(status, `${state} · ${progress}`), { class: `run-state ${state.toLowerCase()}`, hidden: false });
      const forfeits = faults.reduce((sum, fault) => sum + faultTotal(fault), 0);
      counts.get("faults")?.replaceChildren(...(forfeits ? [grouped(forfeits)] : []));
      nav.hidden = false;
    },
    /** @param {string} key */
    mark(key) {
      for (const tab of tabs) setAttributes(tab, { "aria-current": tab.hash === `#${key}` && "page" });
    },
    /** @param {string | null} text */
    warn(text) {
      if (problem.textContent !== (text ?? "")) fill(problem, text).hidden = !text;
    },
  };
}

/** @param {unknown} error */
const errorText = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {RunSource} source
 * @param {ReturnType<typeof createViewFrame>} frame
 */
async function runViewer(source, frame) {
  let news = await source.news("");
  const { heading, overview } = news;
  if (!heading) return;
  // A file of one game has no overview.
  const run = overview ? { source, heading, overview } : null;
  const { seats } = heading;
  /** @type {ViewScreen | null} */
  let screen = null;
  let [visits, grew] = [0, -Infinity];

  async function navigate() {
    const visit = ++visits;
    const [path, search] = location.hash.slice(1).split("?");
    const query = new URLSearchParams(search);
    const number = /^game\/(\d+)$/.exec(path)?.[1];
    screen?.leave?.();
    screen = null;
    frame.mark(number ? "games" : VIEW_TABS.has(path) ? path : "standings");
    try {
      const move = Number.parseInt(query.get("move") ?? "", 10);
      const next =
        run && !number
          ? (VIEW_TABS.get(path)?.open ?? standingsScreen)(run, query)
          : replayScreen(await source.game(run ? Number(number) : undefined), seats, move >= 0 ? move : Infinity);
      if (visit !== visits) return;
      screen = next;
      fill(frame.main, next.element);
      window.scrollTo(0, 0);
      await next.update?.();
    } catch (error) {
      if (visit === visits) fill(frame.main, el("p", { class: "card empty", role: "alert" }, errorText(error)));
    }
  }

  frame.describe(heading, run, false);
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
      if (news.overview) {
        if (news.overview.games > run.overview.games) grew = Date.now();
        run.overview = news.overview;
        await /** @type {ViewScreen | null} */ (screen)?.update?.();
      }
      frame.describe(heading, run, Date.now() - grew < LIVE_MS);
    } catch (error) {
      frame.warn(errorText(error));
    }
  }
}

const viewFrame = createViewFrame();
runViewer(findRunSource(), viewFrame).catch((error) => viewFrame.warn(errorText(error)));
