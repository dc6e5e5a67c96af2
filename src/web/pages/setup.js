// The new-game dialog: the game, its options, and each side's player and clock.

import { closingButton, errorContent, openDialog } from "./dialogs.js";
import { el, fill } from "./dom.js";
import { pieceIcon } from "./pieces.js";
import { askServer } from "./play-api.js";
import { capitalised, humanise } from "./words.js";

/** @import { GameChoice, NewGame, Setup } from "./play-types.js" */

const CLOCK_PRESETS = [
  ["", "No clock"],
  ["1m", "1 min"],
  ["3m+2s", "3 min + 2 s"],
  ["5m+3s", "5 min + 3 s"],
  ["10m", "10 min"],
  ["15m+10s", "15 min + 10 s"],
  ["custom", "Other…"],
];

const GAME_ICONS = new Map([
  ["chat-noir", { kind: "cat", seat: 1 }],
  ["hex", { kind: "stone", seat: 0 }],
  ["santorini", { kind: "worker", seat: 1 }],
  ["chess", { kind: "knight", seat: 0 }],
  ["antichess", { kind: "king", seat: 1 }],
]);

/**
 * @typedef {object} SetupActions
 * @property {(request: NewGame) => Promise<void>} start Throws if the server refuses.
 * @property {() => void} load
 * @property {boolean} replacing Whether an unfinished game would be lost.
 */

/**
 * @param {Setup} setup
 * @param {NewGame} initial What the form says at first.
 * @param {SetupActions} actions
 */
export function openSetup(setup, initial, { start, load, replacing }) {
  let chosen = setup.games.find(({ name }) => name === initial.game) ?? setup.games[0];
  const sides = [0, 1].map((seat) =>
    sideFields(setup, initial.players[seat], initial.clocks?.[seat]),
  );
  // One choice sets both clocks, until the second is given its own.
  let mirrored = sides[0].clock() === sides[1].clock();
  sides[1].timing.addEventListener("input", () => (mirrored = false));
  sides[0].timing.addEventListener("input", () => mirrored && sides[1].copyClock(sides[0].timing));
  const options = el("div", { class: "options" });
  const refusal = el("div", { class: "refusal", role: "alert" });

  /** @param {GameChoice} game */
  function choose(game) {
    chosen = game;
    sides.forEach(({ legend }, seat) => fill(legend, capitalised(game.seats[seat])));
    const values = (game.name === initial.game && initial.options) || {};
    fill(options, ...game.options.map((option) => optionField(option, values[option.name])));
    fill(refusal);
    offerWilling(sides.map(({ player }) => player), game.name, setup.opponent);
  }

  const submit = el("button", { class: "primary" }, "Start");
  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    submit.disabled = true;
    const fields = [...options.querySelectorAll("input"), ...options.querySelectorAll("select")];
    try {
      await start({
        game: chosen.name,
        options: Object.fromEntries(fields.map(({ name, value }) => [name, value.trim()])),
        players: [sides[0].player.value, sides[1].player.value],
        clocks: [sides[0].clock(), sides[1].clock()],
      });
      dialog.close();
    } catch (error) {
      fill(refusal, errorContent(error));
      refusal.scrollIntoView({ block: "nearest" });
    }
    submit.disabled = false;
  }

  const games = setup.games.map((game) => gameCard(game, game === chosen, () => choose(game)));
  choose(chosen);
  const form = el(
    "form",
    { onsubmit },
    el("div", { class: "games", role: "radiogroup", "aria-label": "Game" }, games),
    el("div", { class: "terms" }, ...sides.map(({ fieldset }) => fieldset), options, refusal),
    el(
      "footer",
      {},
      replacing && el("span", { class: "muted" }, "This replaces the game in progress."),
      closingButton("Load a saved game", load),
      closingButton("Cancel"),
      submit,
    ),
  );
  const dialog = openDialog("New game", form);
  dialog.classList.add("setup");
}

/**
 * @param {GameChoice} game
 * @param {boolean} checked
 * @param {() => void} onchange
 */
function gameCard({ name, title, summary }, checked, onchange) {
  const icon = GAME_ICONS.get(name) ?? { kind: "counter" };
  return el(
    "label",
    {},
    pieceIcon({ ...icon, symbol: title.charAt(0) }),
    el("span", {}, el("strong", {}, title), el("small", { class: "muted" }, summary)),
    el("input", {
      type: "radio",
      name: "game",
      value: name,
      checked,
      autofocus: checked,
      onchange,
    }),
  );
}

/**
 * @param {GameChoice["options"][number]} option
 * @param {unknown} value
 */
function optionField({ name, default: usual, choices, meaning }, value) {
  const text = value === undefined || value === null ? "" : String(value);
  // Choices such as "true or false" are a menu.
  const words = /^[\w-]+(, [\w-]+)* or [\w-]+$/.test(choices) ? choices.split(/, | or /) : null;
  const menu = words?.map((word) => el("option", { selected: word === (text || usual) }, word));
  const control = menu
    ? el("select", { name }, menu)
    : el("input", { name, value: text, placeholder: usual, autocomplete: "off" });
  const help = el("small", { class: "muted" }, capitalised(meaning), !menu && ` (${choices})`);
  return el("label", { class: "field" }, humanise(name), control, help);
}

/**
 * @param {Setup} setup
 * @param {string} chosen A player's id.
 */
export function playerMenu({ players }, chosen) {
  const offers = players.map(({ id, label }) => el("option", { value: id, selected: id === chosen }, label));
  return el("select", { name: "player" }, offers);
}

/**
 * Has `menus` leave out the bundled engines that cannot play `game`, once the server has asked them.
 * @param {HTMLSelectElement[]} menus
 * @param {string} game
 * @param {string} standIn Who replaces a chosen player that declines.
 */
export async function offerWilling(menus, game, standIn) {
  for (const menu of menus) menu.dataset.game = game;
  // Whatever keeps the server from asking is told when the game is started.
  /** @type {string[] | null} */
  const willing = await askServer(`players/${encodeURIComponent(game)}`).catch(() => null);
  for (const menu of menus.filter(({ dataset }) => dataset.game === game)) {
    for (const option of menu.options) option.hidden = option.disabled = willing?.includes(option.value) === false;
    if (menu.selectedOptions[0]?.disabled) menu.value = willing?.includes(standIn) ? standIn : "random";
  }
}

/**
 * @param {Setup} setup
 * @param {string} playerId
 * @param {string | null | undefined} time
 */
function sideFields(setup, playerId, time) {
  const player = playerMenu(setup, playerId);
  const presets = CLOCK_PRESETS.map(([value, label]) => el("option", { value }, label));
  const preset = el("select", { name: "clock" }, presets);
  const custom = el("input", { placeholder: "20m+5s", "aria-label": "Time and increment" });
  const timing = el(
    "div",
    { class: "field" },
    el("label", { class: "field" }, "Clock", preset),
    custom,
  );
  /** @type {(choice: string, text: string) => void} */
  const setClock = (choice, text) => {
    [preset.value, custom.value] = [choice, text];
    custom.hidden = choice !== "custom";
    custom.required = !custom.hidden;
  };
  preset.addEventListener("input", () => setClock(preset.value, custom.value));
  const listed = CLOCK_PRESETS.some(([value]) => value === (time ?? ""));
  setClock(listed ? (time ?? "") : "custom", time ?? "");

  const legend = el("legend");
  const playerField = el("label", { class: "field" }, "Player", player);
  return {
    fieldset: el("fieldset", {}, legend, playerField, timing),
    legend,
    player,
    timing,
    clock: () => (preset.value === "custom" ? custom.value.trim() : preset.value),
    /** @param {HTMLElement} other The other side's `timing`. */
    copyClock: (other) =>
      setClock(
        other.querySelector("select")?.value ?? "",
        other.querySelector("input")?.value ?? "",
      ),
  };
}
