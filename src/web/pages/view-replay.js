// The replay screen: a game's board at any move, its graphs, and what the engines said.

import { createBoard } from "./board.js";
import { el, fill } from "./dom.js";
import { createMoveChart, roundBound, scoreBound } from "./view-charts.js";
import { counted, formatTime, scoreline, signed, titledCard } from "./view-parts.js";
import { createStepper } from "./view-stepper.js";
import { formatScore, humanise } from "./words.js";

/** @import {Frame, Picture} from "./types.js" */
/** @import {Forfeit, LogLine, Replay, ReplayFrame, ViewScreen} from "./view-types.js" */

/**
 * @param {Replay} whole
 * @param {string[]} seats
 * @param {number} first The move to show at first.
 * @param {string | null} seenBy The name of the seat whose view to show at first.
 * @returns {ViewScreen}
 */
export function replayScreen(whole, seats, first, seenBy) {
  const plies = whole.frames.length - 1;
  let viewer = whole.views ? seats.indexOf(seenBy ?? "") : -1;
  let game = asSeenBy(whole, viewer);
  let positions = expandFrames(game.frames);
  let [at, flipped, addressTimer] = [0, false, 0];
  const stepper = createStepper(plies, {
    onStep: show,
    onFlip() {
      flipped = !flipped;
      show(at);
    },
  });
  const boardBox = el("div", { class: "board-box" });
  const board = createBoard(boardBox);
  const clocks = seats.map(() => el("b", { class: "time-left" }));
  const scores = seats.map(() => el("b", { class: "points", title: "Score" }));
  const players = seats.map((name, seat) => playerPlate(game, seat, name, [scores[seat], clocks[seat]]));
  const listMoves = () => game.frames.slice(1).map((frame, before) => moveButton(frame, before + 1, stepper.go));
  let moves = listMoves();
  const list = el("div", { class: "move-list" }, moves);
  const said = el("section", { class: "card said" });
  const charts = replayCharts(game, seats, stepper.go);

  const viewers = ["Whole game", ...seats.map((name) => `As ${name} saw it`)].map((label, index) =>
    el("button", { onclick: () => showAs(index - 1) }, label),
  );

  /** @param {number} seat Or -1 for the whole game. */
  function showAs(seat) {
    [viewer, game] = [seat, asSeenBy(whole, seat)];
    [positions, moves] = [expandFrames(game.frames), listMoves()];
    fill(list, moves);
    show(at);
  }

  /** @param {number} ply */
  function show(ply) {
    moves[at - 1]?.removeAttribute("aria-current");
    at = ply;
    const current = moves[ply - 1];
    current?.setAttribute("aria-current", "step");
    viewers.forEach((button, index) => button.setAttribute("aria-pressed", String(index - 1 === viewer)));
    board.show(positions[ply], { flipped, near: viewer < 0 ? null : viewer });
    const tally = ply === plies ? game.scores : game.frames[ply].scores;
    scores.forEach((score, seat) => fill(score, tally && formatScore(tally[seat])));
    game.frames[ply].clocks_us.forEach((left, seat) => fill(clocks[seat], left !== null && formatTime(left)));
    for (const chart of charts) chart.show(ply);
    fill(said, aboutMove(game, seats, ply));
    // Only the list scrolls, so that a phone keeps the board in sight.
    const top = current?.offsetTop ?? 0;
    const least = top + (current?.offsetHeight ?? 0) - list.clientHeight;
    list.scrollTop = Math.min(top, Math.max(least, list.scrollTop));
    // Browsers limit how often the address may change.
    clearTimeout(addressTimer);
    const query = [ply < plies && `move=${ply}`, viewer >= 0 && `as=${encodeURIComponent(seats[viewer])}`].filter(Boolean);
    const address = `#game/${game.id}${query.length ? `?${query.join("&")}` : ""}`;
    addressTimer = window.setTimeout(() => history.replaceState(null, "", address), 300);
  }

  const choice = whole.views && el("div", { class: "viewers", role: "group", "aria-label": "Whose view" }, viewers);
  const stage = el("section", { class: "card stage" }, el("div", { class: "plates" }, players, choice), boardBox, stepper.element);
  const side = el("div", { class: "stack side" }, said, plies > 0 && titledCard("Moves", list));
  const graphs = charts.length > 0 && el("section", { class: "card charts" }, charts.map((chart) => chart.element));
  const faults = game.faults.map((fault) => forfeitCard(game, fault));
  let opened = false;
  return {
    element: el("div", { class: "stack" }, replayHeading(game), faults, el("div", { class: "replay" }, stage, side), graphs),
    update() {
      if (!opened) stepper.go(first);
      opened = true;
    },
    onKey: stepper.onKey,
    leave() {
      stepper.stop();
      clearTimeout(addressTimer);
    },
  };
}

/**
 * The game with a seat's frames, and with only that seat's logs beside them.
 * @param {Replay} game
 * @param {number} seat Or -1 for the whole game.
 * @returns {Replay}
 */
function asSeenBy(game, seat) {
  const seen = game.views?.[seat];
  if (!seen) return game;
  /** @param {LogLine[]} lines */
  const own = (lines) => lines.filter((line) => line.seat === seat);
  const frames = seen.map((frame, ply) => ({ ...frame, lines: own(game.frames[ply].lines) }));
  return { ...game, frames, closing: own(game.closing) };
}

/**
 * Expands the frames' changes into whole positions. Pictures share the cells that did not change.
 * @param {ReplayFrame[]} frames
 * @returns {Frame[]}
 */
function expandFrames(frames) {
  /** @type {Picture | null} */
  let drawn = null;
  return frames.map(({ picture, changes, state, move }) => {
    if (changes && drawn) {
      drawn = { ...drawn, cells: [...drawn.cells] };
      for (const [index, tile] of changes) drawn.cells[index] = tile;
    } else {
      drawn = picture ?? null;
    }
    return { picture: drawn, state, last: move?.touches ?? [] };
  });
}

/** @param {Replay} game */
function replayHeading(game) {
  const undecided = game.reason === "double_forfeit" ? "No result" : "Drawn";
  const result = game.winner === null ? undecided : `${game.players[game.winner].name} won`;
  const scores = game.scores && `Scores ${game.scores.map(formatScore).join(" : ")}`;
  const how = `${humanise(game.reason)}, after ${counted(game.frames.length - 1, "move")}`;
  /** @type {(id: string | null | undefined, text: string) => HTMLElement | null} */
  const link = (id, text) => (id ? el("a", { class: "button", href: `#game/${id}` }, text) : null);
  const about = [
    game.scheduled && `Id ${game.id}`,
    game.ended_at && `Ended ${game.ended_at.replace("T", " ").slice(0, 19)} UTC`,
    game.scheduled === false && "This game no longer counts",
  ];
  const words = el(
    "div",
    null,
    el("h2", null, `Game ${game.scheduled ? game.number : game.id}: ${result}`),
    el("p", { class: "muted" }, [scoreline(game), scores, how].filter(Boolean).join(" · ")),
    el("p", { class: "muted" }, about.filter(Boolean).join(" · ")),
  );
  return el("div", { class: "game-heading" }, words, link(game.previous_id, "‹ Previous"), link(game.next_id, "Next ›"));
}

/** @type {(game: Replay, seat: number, seatName: string, readings: HTMLElement[]) => HTMLElement} */
function playerPlate(game, seat, seatName, readings) {
  const { name, pace, cpu_us, peak_memory_kb } = game.players[seat];
  const facts = [pace, cpu_us && `${formatTime(cpu_us)} CPU`, peak_memory_kb && `${Math.ceil(peak_memory_kb / 1024)} MB`];
  const title = [el("span", { class: "seat-name" }, seatName), el("b", { class: "name", title: name }, name), ...readings];
  return el("div", { class: `plate by-${seat}` }, el("div", null, title), el("small", null, facts.filter(Boolean).join(" · ")));
}

/** @type {(frame: ReplayFrame, ply: number, go: (ply: number) => void) => HTMLElement} */
function moveButton({ move, lines }, ply, go) {
  const wrote = lines.some((line) => line.kind !== "info");
  return el(
    "button",
    // The arrow keys step through the moves, which as tab stops would be hundreds.
    { class: `move by-${move?.seat}`, tabindex: -1, onclick: () => go(ply) },
    el("small", null, ply),
    el("span", null, move?.text, wrote && el("i", { title: "The engine wrote something" }, " •")),
    el("small", null, typeof move?.time_us === "number" ? formatTime(move.time_us) : "forced"),
  );
}

/** @type {(game: Replay, seats: string[], ply: number) => (HTMLElement | false)[]} */
function aboutMove(game, seats, ply) {
  const { move, lines } = game.frames[ply];
  const closing = ply === game.frames.length - 1 ? game.closing : [];
  const mover = move && game.players[move.seat];
  const facts = move && [
    mover?.name,
    move.time_us === null ? "forced by the opening" : formatTime(move.time_us),
    move.depth !== null && `depth ${move.depth}`,
    move.score !== null && `score ${signed(move.score)}`,
  ];
  const logged = mover ? mover.logged : game.players.some((player) => player.logged);
  const noLog = logged ? "Nothing was said." : "No log is held. Engines' info and stderr are kept after a fault, or with --keep-logs.";
  return [
    el("h2", null, move ? `Move ${ply}: ${move.text}` : "The start"),
    el("p", { class: "muted" }, facts?.filter(Boolean).join(" · ") ?? "Before any move"),
    el(
      "div",
      { class: "log", tabindex: 0, role: "group", "aria-label": "What the engine said" },
      lines.length || closing.length ? logLines(lines, move ? null : seats) : el("p", { class: "muted" }, noLog),
      closing.length > 0 && [el("h3", null, "After the last move"), ...logLines(closing, seats)],
    ),
  ];
}

/** @type {(lines: LogLine[], seats: string[] | null) => HTMLElement[]} */
function logLines(lines, seats) {
  return lines.map(({ seat, kind, text }) =>
    el("div", { class: `log-line ${kind}` }, el("small", null, seats && `${seats[seat]} `, kind), el("code", null, text)),
  );
}

/** @type {(game: Replay, fault: Forfeit) => HTMLElement} */
function forfeitCard(game, { seat, cause, ply, evidence }) {
  const when = ply === null ? "at start-up" : `at move ${ply + 1}`;
  const name = seat === null ? "An engine" : game.players[seat].name;
  /** @type {(title: string, text: string | null | undefined) => HTMLElement[]} */
  const quote = (title, text) => (text ? [el("h3", null, title), el("pre", { class: "log" }, text)] : []);
  return el(
    "section",
    { class: "card forfeit" },
    el("h2", null, evidence?.headline ?? `${name} forfeited ${when}: ${humanise(cause).toLowerCase()}`),
    evidence?.advice.map((sentence) => el("p", null, sentence)),
    quote("It wrote", evidence?.line),
    quote("The end of its stderr", evidence?.stderr),
  );
}

/**
 * The times, and a graph of scores for each engine that gave any, since their units differ.
 * @type {(game: Replay, seats: string[], onPick: (ply: number) => void) => ReturnType<typeof createMoveChart>[]}
 */
function replayCharts(game, seats, onPick) {
  const moves = game.frames.flatMap(({ move }, ply) => (move ? [{ ...move, ply }] : []));
  const plies = moves.length;
  if (!plies) return [];
  const longest = roundBound(moves.reduce((most, move) => Math.max(most, move.time_us ?? 0), 0));
  const times = moves.flatMap(({ ply, seat, time_us }) =>
    time_us === null ? [] : [{ ply, seat, share: (seat ? -time_us : time_us) / longest }],
  );
  const title = `Time a move: ${seats[0]} above, ${seats[1]} below`;
  const ends = [formatTime(longest), "0", formatTime(longest)];
  const charts = [createMoveChart({ title, kind: "bars", points: times, plies, ends, onPick })];
  for (const [seat, { name }] of game.players.entries()) {
    const scores = moves.flatMap((move) => (move.seat === seat && move.score !== null ? [[move.ply, move.score]] : []));
    if (!scores.length) continue;
    const bound = scoreBound(scores.map(([, score]) => score));
    const points = scores.map(([ply, score]) => ({ ply, seat, share: score / bound }));
    const range = [signed(bound), "0", signed(-bound)];
    charts.push(createMoveChart({ title: `Score, as ${name} saw it`, kind: "line", points, plies, ends: range, onPick }));
  }
  return charts;
}
