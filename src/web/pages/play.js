// The play page: shows the server's newest snapshot, and sends it what the person does.

import { confirmResignation, showLinks, showRefusal, showRules } from "./dialogs.js";
import { fill } from "./dom.js";
import { createHistory } from "./history.js";
import { askServer, followServer } from "./play-api.js";
import { paceInput, byId, showBanner, showControls } from "./play-frame.js";
import { ownSeat, seatTitle } from "./play-words.js";
import { openSetup } from "./setup.js";
import { createSides } from "./sides.js";
import { createStage } from "./stage.js";

/** @import { Game, NewGame, PlayFrame, Setup, Snapshot } from "./play-types.js" */

const MAX_SAVED_BYTES = 1 << 20;

const fileInput = /** @type {HTMLInputElement} */ (byId("file"));

const stageParts = { board: byId("board"), chooser: byId("chooser"), tray: byId("tray") };
const stage = createStage(stageParts, sendMove);
const sideCards = createSides(byId("sides"));
const moveList = createHistory(byId("history"), (ply) => attempt(() => review(ply)));

/** @type {Snapshot | undefined} */
let snapshot;
/** @type {Setup | undefined} */
let offered;
/** @type {NewGame | undefined} The last game asked for from this page. */
let lastRequest;
/** @type {{ply: number, frame: PlayFrame} | null} An earlier position that is being looked at. */
let reviewed = null;
/** Counts requests to look back, so that a slow answer cannot overtake a later one. */
let reviewTicket = 0;
let boardFlipped = false;
/** The position whose move is on its way to the server, so that it is not given a second. */
let answeredPosition = "";

/** @param {Snapshot} next */
function receive(next) {
  if (snapshot && next.version < snapshot.version) return;
  const before = snapshot;
  snapshot = next;
  const { game, role } = next;
  if (game && game.id !== before?.game?.id) {
    reviewed = null;
    reviewTicket += 1;
    zoomBoard(false);
    // Only a chequered board has a side that its player sits at.
    const chequered = game.frame.picture?.cells.some(({ shaded }) => shaded) ?? false;
    boardFlipped = chequered && ownSeat(game) === 1;
  }
  showControls(next);
  if (game) {
    showBanner(game);
    sideCards.show(game, performance.now());
    showPosition();
  } else if (!before && role === "host") {
    attempt(newGame);
  }
}

function showPosition() {
  const game = snapshot?.game;
  if (!game) return;
  const ply = reviewed?.ply ?? game.moves.length;
  const last = game.moves.at(-1);
  const lookingBack = `Looking back at move ${ply} of ${game.moves.length}. Pick any cell to return.`;
  const key = `${game.id}/${ply}`;
  stage.show({
    key,
    frame: reviewed?.frame ?? game.frame,
    legal: reviewed || key === answeredPosition ? [] : game.legal,
    flipped: boardFlipped,
    seats: game.sides.map(({ seat }) => seat),
    note: reviewed ? lookingBack : last ? `${seatTitle(game, last.seat)} played ${last.move}` : "",
  });
  byId("stage").classList.toggle("reviewing", reviewed !== null);
  moveList.show(game, ply);
}

/** @param {boolean} zoomed */
function zoomBoard(zoomed) {
  const board = byId("board");
  board.classList.toggle("zoomed", zoomed);
  board.scrollLeft = (board.scrollWidth - board.clientWidth) / 2;
  fill(byId("zoom"), zoomed ? "Shrink" : "Enlarge");
}

/** @param {number} ply */
async function review(ply) {
  const ticket = ++reviewTicket;
  const past = ply < (snapshot?.game?.moves.length ?? 0);
  const frame = past ? await askServer(`frames/${ply}`) : null;
  if (ticket !== reviewTicket) return;
  reviewed = frame && { ply, frame };
  showPosition();
}

/** @param {string} move */
async function sendMove(move) {
  const game = snapshot?.game;
  if (!game) return;
  answeredPosition = `${game.id}/${game.moves.length}`;
  showPosition();
  await attempt(() => send("move", { id: game.id, ply: game.moves.length, move }));
  answeredPosition = "";
  showPosition();
}

/** @type {(route: string, body: object) => Promise<void>} */
async function send(route, body) {
  receive(await askServer(route, body));
}

/**
 * Does `action`, and tells the person if it fails.
 * @param {() => unknown} action
 */
async function attempt(action, failure = "That did not work") {
  try {
    await action();
  } catch (error) {
    showRefusal(failure, error);
  }
}

/** @returns {Promise<Setup>} */
async function fetchSetup() {
  return offered ?? (offered = await askServer("setup"));
}

async function newGame() {
  const setup = await fetchSetup();
  const game = snapshot?.game;
  /** @type {NewGame} */
  const initial = {
    game: game?.name ?? setup.game ?? "",
    options: game?.options ?? setup.options,
    players: game ? [game.sides[0].player, game.sides[1].player] : ["human", "medium"],
    clocks: lastRequest?.clocks ?? [setup.clock, setup.clock],
  };
  openSetup(setup, initial, {
    start: (request) => send("new", (lastRequest = request)),
    load: () => fileInput.click(),
    replacing: Boolean(game && !game.ending),
  });
}

async function loadGame() {
  const file = fileInput.files?.[0];
  // Otherwise choosing the same file again would be no change.
  fileInput.value = "";
  if (!file) return;
  if (file.size > MAX_SAVED_BYTES) throw new Error(`${file.name} is over 1 MiB: no saved game is.`);
  // Unlike `file.text()`, a reader heeds a byte order mark.
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsText(file);
  });
  await send("load", { text: String(reader.result ?? "") });
}

/** @type {Record<string, (game: Game) => unknown>} */
const GAME_BUTTONS = {
  again: newGame,
  pause: ({ id, paused }) => send(paused ? "resume" : "pause", { id }),
  resign: (game) =>
    confirmResignation(game, (seat) => attempt(() => send("resign", { id: game.id, seat }))),
  share: (game) => snapshot?.links && showLinks(game, snapshot.links),
  zoom: () => zoomBoard(!byId("board").classList.contains("zoomed")),
  flip() {
    boardFlipped = !boardFlipped;
    showPosition();
  },
  async rules({ name }) {
    const choice = (await fetchSetup()).games.find((game) => game.name === name);
    if (!choice) throw new Error("This game does not describe its rules.");
    showRules(choice);
  },
};

for (const [id, action] of Object.entries(GAME_BUTTONS)) {
  byId(id).addEventListener("click", () => attempt(() => snapshot?.game && action(snapshot.game)));
}
byId("new").addEventListener("click", () => attempt(newGame));
byId("load").addEventListener("click", () => fileInput.click());
byId("board").addEventListener("click", () => reviewed && review(Infinity));
byId("board").addEventListener("keydown", ({ key }) => {
  if (reviewed && ["Enter", " ", "Escape"].includes(key)) review(Infinity);
});
fileInput.addEventListener("change", () => attempt(loadGame, "That game cannot be loaded"));
paceInput.addEventListener("change", () =>
  attempt(() => send("pace", { ms: Number(paceInput.value) })),
);
followServer(receive, (connected) => (byId("offline").hidden = connected));
