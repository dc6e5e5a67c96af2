// A replay's steps in words: the list of moves, and what the engines wrote during one.
//
// A game that was forfeited has one step more than it has moves: the move that was never made.

import { el } from "./dom.js";
import { formatTime, signed } from "./view-parts.js";
import { humanise } from "./words.js";

/** @import {Child} from "./dom.js" */
/** @import {Forfeit, LogLine, Replay} from "./view-types.js" */

/** @param {Replay} game */
export const lastStep = ({ frames, faults }) => frames.length - (faults.length ? 0 : 1);

/**
 * The buttons of each step but the start.
 * @type {(game: Replay, go: (step: number) => void) => HTMLElement[][]}
 */
export function stepButtons({ frames, faults }, go) {
  /** @type {(step: number, look: string, number: Child, words: Child[], time: Child) => HTMLElement} */
  const button = (step, look, number, words, time) =>
    // The arrow keys step through the moves, which as tab stops would be hundreds.
    el("button", { class: `move ${look}`, tabindex: -1, onclick: () => go(step) }, el("small", null, number), el("span", null, words), el("small", null, time));
  const moves = frames.slice(1).map(({ move, lines }, before) => {
    const wrote = lines.some((line) => line.kind !== "info") && el("i", { title: "The engine wrote something" }, " •");
    const time = typeof move?.time_us === "number" ? formatTime(move.time_us) : "forced";
    return [button(before + 1, `by-${move?.seat}`, before + 1, [move?.notation ?? move?.text, wrote], time)];
  });
  const fatal = faults.map(({ seat, cause, ply, time_us }) =>
    button(frames.length, `fatal by-${seat}`, ply !== null && ply + 1, [`✕ ${humanise(cause)}`], time_us !== null && formatTime(time_us)),
  );
  return fatal.length ? [...moves, fatal] : moves;
}

/** @type {(game: Replay, fault: Forfeit) => string} */
export function faultHeadline(game, { seat, cause, ply, evidence }) {
  const when = ply === null ? "at start-up" : `at move ${ply + 1}`;
  const name = seat === null ? "An engine" : game.players[seat].name;
  return evidence?.headline ?? `${name} forfeited ${when}: ${humanise(cause).toLowerCase()}`;
}

/** @type {(game: Replay, seats: string[], step: number) => Child[]} */
export function aboutStep(game, seats, step) {
  if (step === game.frames.length) return game.faults.flatMap((fault) => aboutFault(game, fault));
  const { move, lines, note } = game.frames[step];
  const isLast = step === game.frames.length - 1;
  const closing = game.closing.filter(({ seat }) => isLast && !game.faults.some((fault) => fault.seat === seat));
  const mover = move && game.players[move.seat];
  const facts = move && [
    mover?.name,
    move.time_us === null ? "forced by the opening" : formatTime(move.time_us),
    move.notation && move.text,
    move.depth !== null && `depth ${move.depth}`,
    move.score !== null && `score ${signed(move.score)}`,
    note,
  ];
  const logged = mover ? mover.logged : game.players.some((player) => player.logged);
  const afterwards = closing.length ? [el("h3", null, "After the last move"), ...logLines(closing, seats)] : [];
  return [
    el("h2", null, move ? `Move ${step}: ${move.notation ?? move.text}` : "The start"),
    el("p", { class: "muted" }, facts?.filter(Boolean).join(" · ") ?? "Before any move"),
    logBox([...logLines(lines, move ? null : seats), ...afterwards], logged),
  ];
}

/** @type {(game: Replay, fault: Forfeit) => Child[]} */
function aboutFault(game, fault) {
  const { seat, ply, evidence } = fault;
  const lines = (ply === null ? [...game.frames[0].lines, ...game.closing] : game.closing).filter((line) => line.seat === seat);
  // The fault itself keeps the end of stderr, for when there is no transcript of it.
  const tail = lines.some(({ kind }) => kind === "stderr") ? "" : (evidence?.stderr ?? "");
  /** @type {LogLine[]} */
  const kept = tail ? tail.split("\n").map((text) => ({ seat: seat ?? 0, kind: "stderr", text })) : [];
  const quoted = evidence?.line && el("p", null, "It wrote: ", el("code", null, evidence.line));
  const advice = evidence?.advice.map((sentence) => el("p", null, sentence)) ?? [];
  const earlier = kept.length ? [el("h3", null, "The end of its stderr"), ...logLines(kept, null)] : [];
  return [
    el("h2", { class: "bad" }, faultHeadline(game, fault)),
    logBox([...logLines(lines, null), ...earlier], seat !== null && game.players[seat].logged),
    Boolean(quoted || advice.length) && el("div", { class: "advice", tabindex: 0 }, quoted, advice),
  ];
}

/** @type {(content: HTMLElement[], isLogged: boolean) => HTMLElement} */
function logBox(content, isLogged) {
  const none = isLogged ? "Nothing was said." : "No log is held here. A run keeps one after a fault, or with --keep-logs, and shows students only their own.";
  const look = { class: "log", tabindex: 0, role: "group", "aria-label": "What the engine said" };
  return el("div", look, content.length ? content : el("p", { class: "muted" }, none));
}

/** @type {(lines: LogLine[], seats: string[] | null) => HTMLElement[]} */
function logLines(lines, seats) {
  return lines.map(({ seat, kind, text }) =>
    el("div", { class: `log-line ${kind}` }, el("small", null, seats && `${seats[seat]} `, kind), el("code", null, text)),
  );
}
