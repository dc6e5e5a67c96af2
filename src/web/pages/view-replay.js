// The replay screen: a game's board at any move, its graphs, and what the engines said.

import { createBoard } from "./board.js";
import { el, fill } from "./dom.js";
import { setAddress } from "./view-address.js";
import { createMoveChart, roundBound, scoreBound } from "./view-charts.js";
import { aboutStep, faultHeadline, lastStep, stepButtons } from "./view-moves.js";
import { counted, formatTime, scoreline, signed, titledCard } from "./view-parts.js";
import { createStepper } from "./view-stepper.js";
import { formatScore, humanise } from "./words.js";

/** @import {Frame, Picture} from "./types.js" */
/** @import {LogLine, Replay, ReplayFrame, ViewScreen} from "./view-types.js" */

/**
 * @param {Replay} whole
 * @param {string[]} seats
 * @param {URLSearchParams} address The `move` to show at first, and the seat to show it `as`.
 * @returns {ViewScreen}
 */
export function replayScreen(whole, seats, address) {
  const move = Number.parseInt(address.get("move") ?? "", 10);
  const [first, seenBy] = [move >= 0 ? move : Infinity, address.get("as")];
  const [plies, steps] = [whole.frames.length - 1, lastStep(whole)];
  let viewer = whole.views ? seats.indexOf(seenBy ?? "") : -1;
  let game = asSeenBy(whole, viewer);
  let positions = expandFrames(game.frames);
  let [at, flipped, addressTimer] = [0, false, 0];
  const stepper = createStepper(steps, {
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
  let moves = stepButtons(game, stepper.go);
  const list = el("div", { class: "move-list", tabindex: 0, role: "group", "aria-label": "Moves" }, moves.flat());
  const said = el("section", { class: "card said" });
  const charts = replayCharts(game, seats, stepper.go);

  const viewers = ["Whole game", ...seats.map((name) => `As ${name} saw it`)].map((label, index) =>
    el("button", { onclick: () => showAs(index - 1) }, label),
  );

  /** @param {number} seat Or -1 for the whole game. */
  function showAs(seat) {
    [viewer, game] = [seat, asSeenBy(whole, seat)];
    [positions, moves] = [expandFrames(game.frames), stepButtons(game, stepper.go)];
    fill(list, moves.flat());
    show(at);
  }

  /** @param {number} step */
  function show(step) {
    const [ply, glide] = [Math.min(step, plies), Math.abs(step - at) === 1];
    moves[at - 1]?.forEach((button) => button.removeAttribute("aria-current"));
    at = step;
    moves[step - 1]?.forEach((button) => button.setAttribute("aria-current", "step"));
    const current = moves[step - 1]?.[0];
    viewers.forEach((button, index) => button.setAttribute("aria-pressed", String(index - 1 === viewer)));
    board.show(positions[ply], { flipped, glide, seats, near: viewer < 0 ? null : viewer });
    const tally = ply === plies ? game.scores : game.frames[ply].scores;
    scores.forEach((score, seat) => fill(score, tally && formatScore(tally[seat])));
    game.frames[ply].clocks_us.forEach((before, seat) => {
      const left = (step > plies ? game.faults.find((fault) => fault.seat === seat)?.left_us : null) ?? before;
      fill(clocks[seat], left !== null && (left ? formatTime(left) : "0 s")).classList.toggle("bad", left === 0);
    });
    for (const chart of charts) chart.show(step);
    fill(said, aboutStep(game, seats, step)).classList.toggle("forfeit", step > plies);
    // A traceback is at the end.
    if (step > plies) for (const log of said.querySelectorAll(".log")) log.scrollTop = log.scrollHeight;
    // Only the list scrolls, so that a phone keeps the board in sight.
    const top = current?.offsetTop ?? 0;
    const least = top + (current?.offsetHeight ?? 0) - list.clientHeight;
    list.scrollTop = Math.min(top, Math.max(least, list.scrollTop));
    // Browsers limit how often the address may change.
    clearTimeout(addressTimer);
    const query = new URLSearchParams();
    if (step < steps) query.set("move", String(step));
    if (viewer >= 0) query.set("as", seats[viewer]);
    addressTimer = window.setTimeout(() => setAddress(`game/${game.id}`, query), 300);
  }

  const choice = whole.views && el("div", { class: "viewers", role: "group", "aria-label": "Whose view" }, viewers);
  const stage = el("section", { class: "card stage" }, el("div", { class: "plates" }, players, choice), boardBox, stepper.element);
  const side = el("div", { class: "stack side" }, said, steps > 0 && titledCard("Moves", list));
  const graphs = charts.length > 0 && el("section", { class: "card charts" }, charts.map((chart) => chart.element));
  let opened = false;
  return {
    element: el("div", { class: "stack" }, replayHeading(game), el("div", { class: "replay" }, stage, side), graphs),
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
  const undecided = game.reason === "double_forfeit" ? "Both forfeited" : "Drawn";
  const result = game.winner === null ? undecided : `${game.players[game.winner].name} won`;
  const scores = game.scores && `Scores ${game.scores.map(formatScore).join(" : ")}`;
  const faults = game.faults.map((fault) => faultHeadline(game, { ...fault, evidence: null }));
  const how = faults.join("; ") || `${humanise(game.reason)}, after ${counted(game.frames.length - 1, "move")}`;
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
  const title = [el("span", { class: "seat-name" }, seatName), el("b", { class: "name" }, name), ...readings];
  return el("div", { class: `plate by-${seat}` }, el("div", null, title), el("small", null, facts.filter(Boolean).join(" · ")));
}

/**
 * The times, and a graph of scores for each engine that gave any, since their units differ.
 * @type {(game: Replay, seats: string[], onPick: (ply: number) => void) => ReturnType<typeof createMoveChart>[]}
 */
function replayCharts(game, seats, onPick) {
  const moves = game.frames.flatMap(({ move }, ply) => (move ? [{ ...move, ply }] : []));
  const plies = lastStep(game);
  if (!moves.length && game.faults.every(({ ply }) => ply === null)) return [];
  const fatal = game.faults.flatMap(({ seat, ply, time_us }) => (seat === null || ply === null ? [] : [{ seat, ply: plies, time_us }]));
  const longest = roundBound([...moves, ...fatal].reduce((most, move) => Math.max(most, move.time_us ?? 0), 0));
  /** @param {{ply: number, seat: number, time_us: number | null}} move */
  const bar = ({ ply, seat, time_us }) => ({ ply, seat, share: ((seat ? -1 : 1) * (time_us ?? 0)) / longest });
  const times = [...moves.filter(({ time_us }) => time_us !== null).map(bar), ...fatal.map((move) => ({ ...bar(move), isFatal: true }))];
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
