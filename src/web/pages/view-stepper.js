// The buttons, slider, keys and timer that choose which move of a game is shown.

import { el, fill, setAttributes } from "./dom.js";
import { controlIcon } from "./view-parts.js";

const STEP_MS = 700;
const STEP_ICONS = {
  start: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M10.5 2.5 12 4 8 8l4 4-1.5 1.5L5 8z",
  play: "M4.5 2.5v11L13.5 8z",
  pause: "M4 3h3v10H4zM9 3h3v10H9z",
  on: "M5.5 2.5 4 4l4 4-4 4 1.5 1.5L11 8z",
  end: "M11 3h2v10h-2zM3 3v10l7-5z",
  flip: "M5 2l3.5 4H6v7H4V6H1.5zM11 14l-3.5-4H10V3h2v7h2.5z",
};

/**
 * @param {number} plies The number of moves in the game.
 * @param {{onStep: (ply: number) => void, onFlip: () => void}} handlers
 */
export function createStepper(plies, { onStep, onFlip }) {
  let [at, timer] = [0, 0];
  /** @type {(label: string, icon: string, onclick: () => void) => HTMLButtonElement} */
  const button = (label, icon, onclick) =>
    el("button", { "aria-label": label, title: label, onclick }, controlIcon(icon));
  const play = button("Play", STEP_ICONS.play, toggle);
  play.className = "primary";
  const slider = el("input", { type: "range", min: 0, max: plies, "aria-label": "Move" });
  slider.addEventListener("input", () => go(slider.valueAsNumber));
  const speeds = [0.5, 1, 2, 4, 10].map((value) => el("option", { value, selected: value === 1 }, `${value}×`));
  const speed = el("select", { "aria-label": "Speed" }, speeds);
  const counter = el("span", { class: "muted ply" });

  /** @param {number} ply */
  function show(ply) {
    at = Math.max(0, Math.min(plies, ply));
    slider.value = String(at);
    fill(counter, `${at} / ${plies}`);
    onStep(at);
  }

  /** @param {boolean} playing */
  function run(playing) {
    clearTimeout(timer);
    timer = playing ? window.setTimeout(tick, STEP_MS / Number(speed.value)) : 0;
    const label = playing ? "Pause" : "Play";
    if (play.title === label) return;
    setAttributes(play, { "aria-label": label, title: label });
    fill(play, controlIcon(playing ? STEP_ICONS.pause : STEP_ICONS.play));
  }

  function tick() {
    show(at + 1);
    run(at < plies);
  }

  function toggle() {
    if (!timer && at === plies) show(0);
    run(!timer);
  }

  /** @param {number} ply */
  function go(ply) {
    run(false);
    show(ply);
  }

  const keys = new Map([
    ["ArrowLeft", () => go(at - 1)],
    ["ArrowRight", () => go(at + 1)],
    ["Home", () => go(0)],
    ["End", () => go(plies)],
    [" ", toggle],
    ["f", onFlip],
  ]);

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const action = keys.get(event.key);
    const busy = event.key === " " ? "select, button:not(.move), summary" : "select";
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.target instanceof Element && event.target.matches(busy)) return;
    event.preventDefault();
    action();
  }

  const buttons = [
    button("Flip the board", STEP_ICONS.flip, onFlip),
    button("To the start", STEP_ICONS.start, () => go(0)),
    button("Previous move", STEP_ICONS.back, () => go(at - 1)),
    play,
    button("Next move", STEP_ICONS.on, () => go(at + 1)),
    button("To the end", STEP_ICONS.end, () => go(plies)),
  ];
  const rows = [el("div", null, slider, counter), el("div", null, buttons, speed)];
  return { element: el("div", { class: "stepper" }, rows), go, onKey, stop: () => run(false) };
}
