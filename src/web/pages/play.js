// The play page: shows the server's newest snapshot, and sends it what the person does.

import { showCurtain } from "./curtain.js";
import { confirmResignation, showLinks, showRefusal, showRules } from "./dialogs.js";
import { fill } from "./dom.js";
import { createHistory } from "./history.js";
import { askServer, followServer } from "./play-api.js";
import { paceInput, byId, showBanner, showControls } from "./play-frame.js";
import { describeLastMove, ownSeat } from "./play-words.js";
import { openSetup } from "./setup.js";
import { createSides } from "./sides.js";
import { createStage } from "./stage.js";

/** @import { Game, NewGame, PlayFrame, SeatIndex, Setup, Snapshot } from "./play-types.js" */

const MAX_SAVED_BYTES = 1 << 20;

const fileInput = /** @type {HTMLInputElement} */ (byId("file"));

const [board, chooser, tray, typing] = ["board", "chooser", "tray", "typing"].map(byId);
const stage = createStage({ board, chooser, tray, typing }, sendMove);
const sideCards = createSides(byId("sides"));
const moveList = createHistory(byId("history"), (ply) => attempt(() => review(ply)));

/** @type {Snapshot | undefined} */
let snapshot;
/** When the snapshot came, by `performance.now()`. */
let arrived = 0;
/** The query that asks for one seat's view of a game with secrets, if one is wanted. */
let viewQuery = "";
let stopFollowing = () => {};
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
  [snapshot, arrived] = [next, performance.now()];
  const { game, role } = next;
  if (game?.id !== before?.game?.id || game?.view !== before?.game?.view) {
    reviewed = null;
    reviewTicket += 1;
  }
  if (viewQuery && game?.can_see_all && !before?.game?.can_see_all) follow(null);
  if (game && game.id !== before?.game?.id) {
    zoomBoard(false);
    // Only a chequered board has a side that its player sits at.
    const chequered = game.frame.picture?.cells.some(({ shaded }) => shaded) ?? false;
    boardFlipped = chequered && ownSeat(game) === 1;
  }
  showControls(next);
  if (game) {
    showBanner(game);
    showCurtain(game, follow);
    fill(byId("refused"), game.refusal).hidden = !game.refusal;
    showPosition();
  } else if (!before && role === "host") {
    attempt(newGame);
  }
}

/**
 * Follows the game as `seat` sees it, or else as this link does.
 * @param {SeatIndex | null} seat
 */
function follow(seat) {
  stopFollowing();
  viewQuery = seat === null ? "" : `?seat=${seat}&game=${snapshot?.game?.id}`;
  stopFollowing = followServer(viewQuery, receive, (connected) => (byId("offline").hidden = connected));
}

/** @type {(game: Game, ply: number) => string} */
const positionKey = (game, ply) => `${game.id}/${ply}/${game.yours.length > 1 ? game.to_move : ""}`;

function showPosition() {
  const game = snapshot?.game;
  if (!game) return;
  const ply = reviewed?.ply ?? game.moves.length;
  const frame = reviewed?.frame ?? game.frame;
  const lookingBack = `Looking back at move ${ply} of ${game.moves.length}. Click the board to return.`;
  const key = positionKey(game, ply);
  stage.show({
    key,
    frame,
    legal: reviewed || key === answeredPosition ? [] : game.legal,
    unlisted: game.unlisted,
    flipped: boardFlipped,
    near: typeof game.view === "number" ? game.view : ownSeat(game),
    seats: game.sides.map(({ seat }) => seat),
    note: reviewed ? lookingBack : describeLastMove(game),
  });
  byId("stage").classList.toggle("reviewing", reviewed !== null);
  sideCards.show(game, arrived, frame.scores);
  moveList.show(game, ply);
}

/** @param {boolean} zoomed */
function zoomBoard(zoomed) {
  board.classList.toggle("zoomed", zoomed);
  board.scrollLeft = (board.scrollWidth - board.clientWidth) / 2;
  fill(byId("zoom"), zoomed ? "Shrink" : "Enlarge");
}

/** @param {number} ply */
async function review(ply) {
  const ticket = ++reviewTicket;
  const past = ply < (snapshot?.game?.moves.length ?? 0);
  const frame = past ? await askServer(`frames/${ply}${viewQuery}`) : null;
  if (ticket !== reviewTicket) return;
  reviewed = frame && { ply, frame };
  showPosition();
}

/** @param {string} move */
async function sendMove(move) {
  const game = snapshot?.game;
  if (!game) return;
  answeredPosition = positionKey(game, game.moves.length);
  showPosition();
  await attempt(() => send("move", { id: game.id, seat: game.to_move, ply: game.moves.length, move }));
  answeredPosition = "";
  showPosition();
}

/** @type {(route: string, body: object) => Promise<void>} */
async function send(route, body) {
  const query = viewQuery;
  const reply = await askServer(route + query, body);
  // The screen may have been handed over meanwhile.
  if (query === viewQuery) receive(reply);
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
    players: game ? [game.sides[0].player, game.sides[1].player] : ["human", setup.opponent],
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
  zoom: () => zoomBoard(!board.classList.contains("zoomed")),
  flip() {
    boardFlipped = !boardFlipped;
    showPosition();
  },
  async rules({ name }) {
    const choice = (await fetchSetup()).games.find((game) => game.name === name);
    if (!choice?.rules) throw new Error("This game does not describe its rules.");
    showRules(choice);
  },
};

for (const [id, action] of Object.entries(GAME_BUTTONS)) {
  byId(id).addEventListener("click", () => attempt(() => snapshot?.game && action(snapshot.game)));
}
byId("new").addEventListener("click", () => attempt(newGame));
byId("load").addEventListener("click", () => fileInput.click());
board.addEventListener("click", () => reviewed && review(Infinity));
board.addEventListener("keydown", ({ key }) => {
  if (reviewed && ["Enter", " ", "Escape"].includes(key)) review(Infinity);
});
fileInput.addEventListener("change", () => attempt(loadGame, "That game cannot be loaded"));
paceInput.addEventListener("change", () =>
  attempt(() => send("pace", { ms: Number(paceInput.value) })),
);
follow(null);
