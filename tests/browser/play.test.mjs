// Games on the play page, at one screen.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertFitsWidth, open, serve } from "./harness.mjs";
import { cell, hostGame, listed, marked, pick, play, press, submitSetup } from "./player.mjs";
import { untilAsked, untilListed, untilStatus } from "./player.mjs";

test("the cat escapes in a game of Chat Noir", async (t) => {
  const page = await hostGame(t, "chat-noir", { options: { size: "5", blocked: "0" } });
  await play(page, "b1");
  assert.equal(await cell(page, "c3").getAttribute("aria-label"), "c3, cat, must move");
  await untilAsked(page);
  assert.equal((await marked(page, "selectable")).length, 6);
  await play(page, "d3 a2 e3");
  await untilStatus(page, "Cat wins: it has escaped");
  assert.deepEqual(await marked(page, "selectable"), []);
});

test("a game of Hex is swapped by a button and won by a chain", async (t) => {
  const page = await hostGame(t, "hex", { options: { size: "3", swap: "true" } });
  await play(page, "a1");
  await press(page, "swap");
  await untilListed(page, 2);
  await play(page, "c1 a2 c2 a3 c3");
  await untilStatus(page, "X wins: its two sides are joined");
  assert.deepEqual(await listed(page), ["a1", "swap", "c1", "a2", "c2", "a3", "c3"]);
});

test("a game of Santorini is picked step by step up to level 3", async (t) => {
  const page = await hostGame(t, "santorini");
  await play(page, "a1 e5 a5 e1");
  await pick(page, "a1");
  assert.deepEqual(await marked(page, "target"), ["a2", "b1", "b2"]);
  await pick(page, "b1");
  assert.deepEqual(await marked(page, "target"), ["a1", "a2", "b2", "c1", "c2"]);
  await page.keyboard.press("Escape");
  assert.deepEqual(await marked(page, "selected"), []);
  const [there, back] = ["a1-b1-a1 e5-d5-e5", "b1-a1-b1 d5-e5-d5"];
  await play(page, `${there} ${back} ${there} ${back} ${there} b1-a1`);
  await untilStatus(page, "First wins: a worker has climbed");
  assert.match((await cell(page, "a1").getAttribute("aria-label")) ?? "", /level 3, first worker/);
});

test("a game of chess ends in mate, and its history can be looked through", async (t) => {
  const page = await hostGame(t, "chess");
  await play(page, "f2f3 e7e5 g2g4 d8h4");
  await untilStatus(page, "Black wins: checkmate");
  assert.deepEqual(await marked(page, "last"), ["d8", "h4"]);
  await press(page, "e5");
  await page.locator(".reviewing").waitFor();
  assert.deepEqual(await marked(page, "last"), ["e5", "e7"]);
  await page.keyboard.press("ArrowRight");
  await page.getByText("Looking back at move 3 of 4").waitFor();
  assert.equal(await page.locator("#history div:has(> [aria-current]) small").textContent(), "3");
  await press(page, "Current position");
  assert.deepEqual(await marked(page, "last"), ["d8", "h4"]);
  assert.deepEqual(await listed(page), ["f3", "e5", "g4", "Qh4#"]);
});

test("Antichess offers only captures when there is one, and a second game ends in mate", async (t) => {
  const page = await hostGame(t, "antichess");
  await play(page, "a2a4 b7b5");
  await untilAsked(page);
  assert.deepEqual(await marked(page, "selectable"), ["a4"]);
  await press(page, "New game");
  await submitSetup(page, "antichess");
  await page.locator("#history td").first().waitFor({ state: "detached" });
  await play(page, "f2f3 e7e5 g2g4 d8h4");
  await untilStatus(page, "Black wins: checkmate");
});

test("a promotion is chosen from four pieces, and a side can resign", async (t) => {
  const page = await hostGame(t, "chess");
  await play(page, "a2a4 b7b5 a4b5 a7a6 b5a6 c8b7 a6b7 b8c6");
  await pick(page, "b7a8");
  const offers = await page.locator("#chooser [data-move]").allTextContents();
  assert.deepEqual(offers.sort(), ["Bishop", "Knight", "Queen", "Rook"]);
  await press(page, "Knight");
  await untilListed(page, 9);
  assert.equal(await cell(page, "a8").getAttribute("aria-label"), "a8, white knight, last move");
  await press(page, "Resign");
  await press(page, "Resign as Black");
  await untilStatus(page, "White wins: Black resigned");
});

test("a move is made by keyboard alone, with the focus in sight, and an engine replies", async (t) => {
  const page = await hostGame(t, "chess", { players: ["human", "random"] });
  await untilAsked(page);
  await page.getByRole("button", { name: "New game" }).focus();
  await page.keyboard.press("Tab");
  assert.ok(await cell(page, "a4").locator(".focus").isVisible());
  const keys = "ArrowDown ArrowDown ArrowRight Enter ArrowUp ArrowUp Space";
  for (const key of keys.split(" ")) await page.keyboard.press(key);
  await untilListed(page, 2);
  assert.equal((await listed(page))[0], "b4");
  assert.equal(await page.locator(":focus").getAttribute("data-cell"), "b4");
});

test("two engines are watched to the end", async (t) => {
  const page = await hostGame(t, "hex", { options: { size: "2" }, players: ["random", "random"] });
  await untilStatus(page, /wins/);
  assert.equal(await page.textContent("#identity"), "You are watching");
  assert.equal(await page.locator("#board .stone").count(), (await listed(page)).length);
});

test("on a phone, the dialog explains Antichess and a bad option, and the board fits", async (t) => {
  const viewport = { width: 360, height: 700 };
  const page = await open(t, await serve(t, "play"), { viewport, expected: /status of 4\d\d/ });
  await page.getByRole("radio", { name: /Antichess.*MIT's.*not the Lichess game/ }).waitFor();
  await submitSetup(page, "hex", { options: { size: "<b>99</b>" } });
  await page.locator(".refusal", { hasText: "<b>99</b>" }).waitFor();
  await submitSetup(page, "hex", { options: { size: "11" } });
  await play(page, "k11");
  const width = async () => (await cell(page, "a1").boundingBox())?.width ?? 0;
  const small = await width();
  await press(page, "Enlarge");
  assert.ok((await width()) > 1.5 * small);
  await play(page, "a1");
  await assertFitsWidth(page);
});

/**
 * A page that is told of a small game of Hex as `disguise` alters it.
 * @param {import("node:test").TestContext} t
 * @param {(game: import("../../src/web/pages/play-types.js").Game) => void} disguise
 */
async function hostDisguised(t, disguise) {
  const page = await hostGame(t, "hex", { options: { size: "2" } });
  await untilAsked(page);
  const snapshot = await (await page.request.get(`${page.url()}api/state`)).json();
  disguise(snapshot.game);
  await page.routeWebSocket("**/api/socket", (socket) => socket.send(JSON.stringify(snapshot)));
  await page.reload();
  return page;
}

test("a piece of an unknown kind is a counter that bears its symbol", async (t) => {
  const page = await hostDisguised(t, ({ frame }) => {
    for (const tile of frame.picture?.cells ?? [])
      tile.piece = { kind: "imp", seat: 1, symbol: "<" };
  });
  assert.equal(await cell(page, "a1").locator(".counter text").textContent(), "<");
  assert.match((await cell(page, "a1").getAttribute("aria-label")) ?? "", /^a1, o imp/);
});

test("a game with no picture is shown as text and played from a list", async (t) => {
  const page = await hostDisguised(t, (game) => {
    game.frame = { picture: null, state: { heap: "<i>3</i>" }, last: [] };
    for (const legal of game.legal) legal.touches = [];
  });
  await page.locator(".board-text", { hasText: '"heap": "<i>3</i>"' }).waitFor();
  await press(page, "b2");
  await untilListed(page, 1);
  assert.deepEqual(await listed(page), ["b2"]);
});
