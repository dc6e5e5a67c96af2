// The play page: shows the server's newest snapshot, and sends it what the person does.

import { showCurtain } from "./curtain.js";
import { confirmResignation, showLinks, showRefusal, showRules } from "./dialogs.js";
import { fill } from "./dom.js";
import { createHistory } from "./history.js";
import { openLoading } from "./loading.js";
import { makeOffer, showOffer } from "./offers.js";
import { askServer, followServer } from "./play-api.js";
import { paceInput, byId, showBanner, showControls } from "./play-frame.js";
import { describeLastMove, describeStatus, ownSeat } from "./play-words.js";
import { openSetup } from "./setup.js";
import { createSides } from "./sides.js";
import { createStage } from "./stage.js";

/** @import { Game, NewGame, PlayFrame, SeatIndex, Setup, Snapshot } from "./play-types.js" */

const fileInput = /** @type {HTMLInputElement} */ (byId("file"));

const [board, chooser, tray, typing, refused] = ["board", "chooser", "tray", "typing", "refused"].map(byId);
const stage = createStage({ board, chooser, tray, typing, refused }, { move: sendMove, explain });
const sideCards = createSides([byId("far"), byId("near")]);
const moveList = createHistory(byId("history"), (ply) => attempt(() => review(ply)));

/** @type {Snapshot | undefined} */
let snapshot;
/** When the snapshot came, by `performance.now()`. */
let arrived = 0;
/** The query that asks for one seat's view of a game with secrets, if one is wanted. */
let viewQuery = "";
let stopFollowing = () => {};
/** @type {{ply: number, frame: PlayFrame} | null} An earlier position that is being looked at. */
let reviewed = null;
/** Counts requests to look back, so that a slow answer cannot overtake a later one. */
let reviewTicket = 0;
let boardFlipped = false;
/** A move that is on its way to the server, so that its position is not given a second. */
let pending = { key: "", move: "" };
/** @type {Promise<unknown>} Settles once the server has ruled on the last move that was sent. */
let ruling = Promise.resolve();
let shownPly = 0;

/** @param {Snapshot} next */
function receive(next) {
  if (snapshot && next.version < snapshot.version) return;
  const before = snapshot;
  [snapshot, arrived] = [next, performance.now()];
  const { game, role } = next;
  const isTakenBack = (game?.moves.length ?? 0) < (before?.game?.moves.length ?? 0);
  if (isTakenBack || game?.id !== before?.game?.id || game?.view !== before?.game?.view) {
    reviewed = null;
    reviewTicket += 1;
  }
  if (viewQuery && game?.can_see_all && !before?.game?.can_see_all) follow(null);
  if (game && game.id !== before?.game?.id) {
    zoomBoard(false);
    boardFlipped = hasEnds(game) && ownSeat(game) === 1;
  }
  showControls(next);
  if (game) {
    showBanner(game);
    showCurtain(game, follow);
    showOffer(game, sendOrTell);
    showPosition();
  } else if (!before && role === "host") {
    attempt(newGame);
  }
}

/**
 * Whether each seat sits at one end of the board, which is taken to be so if some cells are shaded.
 * @param {Game} game
 */
function hasEnds({ frame }) {
  return frame.picture?.cells.some(({ shaded }) => shaded) ?? false;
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
  const isPending = key === pending.key;
  const viewer = typeof game.view === "number" ? game.view : ownSeat(game);
  const near = hasEnds(game) || viewer === null ? Number(boardFlipped) : viewer;
  const isWaiting = game.yours.length > 0 && !game.ending && !reviewed && !isPending && !game.legal.length;
  stage.show({
    key,
    frame,
    glide: Math.abs(ply - shownPly) === 1,
    legal: reviewed || isPending ? [] : game.legal,
    unlisted: game.unlisted,
    refusal: game.refusal,
    excuse: !isWaiting ? "" : game.paused ? "The game is paused." : `It is not your turn. ${describeStatus(game)}`,
    flipped: boardFlipped,
    near,
    seats: game.sides.map(({ seat }) => seat),
    note: reviewed ? lookingBack : isPending ? `Playing ${pending.move}…` : describeLastMove(game),
  });
  shownPly = ply;
  byId("stage").classList.toggle("reviewing", reviewed !== null);
  sideCards.show(game, near, arrived, frame.scores);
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
  const own = (pending = { key: positionKey(game, game.moves.length), move });
  showPosition();
  const sent = send("move", { ...thisTurn(game), move });
  ruling = Promise.allSettled([sent]);
  try {
    await sent;
  } finally {
    if (pending === own) pending = { key: "", move: "" };
    showPosition();
  }
}

/** @param {string[]} cells */
async function explain(cells) {
  return snapshot?.game ? (await askServer("explain", { ...thisTurn(snapshot.game), cells })).why : "";
}

/** @param {Game} game */
const thisTurn = ({ id, to_move, moves }) => ({ id, seat: to_move, ply: moves.length });

/** @type {(route: string, body: object) => Promise<void>} */
const sendOrTell = (route, body) => attempt(() => send(route, body));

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
const fetchSetup = () => askServer("setup");

const isUnderWay = () => Boolean(snapshot?.game && !snapshot.game.ending);

/** @type {(game: Game) => NewGame} */
const termsOf = ({ name, chosen_options, sides }) => ({
  game: name,
  options: chosen_options,
  players: [sides[0].player, sides[1].player],
  clocks: [sides[0].clock, sides[1].clock],
});

async function newGame() {
  const setup = await fetchSetup();
  const { game, options, opponent, clock } = setup;
  /** @type {NewGame} */
  const initial = snapshot?.game
    ? termsOf(snapshot.game)
    : { game: game ?? "", options, players: ["human", opponent], clocks: [clock, clock] };
  openSetup(setup, initial, {
    start: (request) => send("new", request),
    load: () => fileInput.click(),
    replacing: isUnderWay(),
  });
}

async function loadGame() {
  const file = fileInput.files?.[0];
  // Otherwise choosing the same file again would be no change.
  fileInput.value = "";
  if (!file) return;
  await openLoading(file, await fetchSetup(), { load: (request) => send("load", request), replacing: isUnderWay() });
}

/** @type {Record<string, (game: Game) => unknown>} */
const GAME_BUTTONS = {
  again: (game) => send("new", termsOf(game)),
  pause: ({ id, paused }) => send(paused ? "resume" : "pause", { id }),
  // A move that is still on its way is the one to take back.
  takeback: (game) => ruling.then(() => makeOffer(snapshot?.game ?? game, "takeback", sendOrTell)),
  draw: (game) => makeOffer(game, "draw", sendOrTell),
  resign: (game) => confirmResignation(game, (seat) => sendOrTell("resign", { id: game.id, seat })),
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
paceInput.addEventListener("change", () => sendOrTell("pace", { ms: Number(paceInput.value) }));
follow(null);
