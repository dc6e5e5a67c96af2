// What the play page's board explains, and how it is handled.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { arbiter, assertAccessible, open, scratch, serve } from "./harness.mjs";
import { cell, hostGame, listed, pick, play, press, untilAsked, untilListed, untilStatus } from "./player.mjs";

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

/** @type {(page: Page, mark: string) => Promise<(string | null)[]>} */
const withMark = (page, mark) =>
  page.locator(`[data-mark=${mark}]`).evaluateAll((all) => all.map((one) => one.getAttribute("data-cell")).sort());

/** @type {(page: Page, text: string) => Promise<void>} */
const untilTold = (page, text) => page.locator("#stage").getByText(text).filter({ visible: true }).waitFor();

/** @type {(page: Page, from: string, to: string) => Promise<void>} */
async function drag(page, from, to) {
  await untilAsked(page);
  await cell(page, from).hover();
  await page.mouse.down();
  const box = await cell(page, to).boundingBox();
  assert.ok(box);
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 4 });
  await page.mouse.up();
}

/** @type {(t: TestContext, like: string) => string} */
function ownGame(t, like) {
  const folder = join(scratch(t), like);
  arbiter("new-game", folder, "--like", like);
  return folder;
}

test("Antichess says that a capture is due, and marks who can make it", async (t) => {
  const page = await hostGame(t, "antichess");
  await play(page, "e2e4 d7d5");
  await untilAsked(page);
  await cell(page, "g1").click();
  await untilTold(page, "The knight on g1 cannot move. You must capture.");
  assert.deepEqual(await withMark(page, "must_move"), ["e4"]);
  await pick(page, "e4");
  assert.equal(await page.textContent("#refused"), "");
});

test("pieces are dragged, an illegal drop is explained, and a check is shown", async (t) => {
  const page = await hostGame(t, "chess");
  await drag(page, "e2", "e5");
  assert.equal(await page.locator(".board").evaluate((board) => getComputedStyle(board).touchAction), "none");
  await untilTold(page, "the pawn on e2 cannot move to e5");
  await drag(page, "e2", "e4");
  await untilListed(page, 1);
  await play(page, "d7d5");
  await drag(page, "f1", "b5");
  await untilStatus(page, "Black is in check");
  assert.deepEqual([await listed(page), await withMark(page, "check")], [["e4", "d5", "Bb5+"], ["e8"]]);
  await press(page, "Take back");
  await untilStatus(page, "White to move");
  assert.deepEqual(await listed(page), ["e4", "d5"]);
});

test("a move that is still on its way is the one taken back, and Play again needs no dialog", async (t) => {
  const page = await hostGame(t, "hex", { options: { size: "3", swap: "false" } });
  await play(page, "a1");
  await untilAsked(page);
  const offered = page.waitForResponse(/api\/offer/);
  await cell(page, "b1").evaluate((it) => {
    it.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    document.getElementById("takeback")?.click();
  });
  await offered;
  await untilStatus(page, "O to move");
  assert.deepEqual(await listed(page), ["a1"]);
  await press(page, "Resign");
  await press(page, "Resign as O");
  await press(page, "Play again");
  await untilStatus(page, "X to move");
  assert.deepEqual([await listed(page), await page.locator(".cell").count()], [[], 9]);
});

test("the cat is dragged, though its moves name only where it goes", async (t) => {
  const page = await hostGame(t, "chat-noir", { options: { size: "5", blocked: "0" } });
  await play(page, "b1");
  await untilTold(page, "Move the cat");
  await drag(page, "c3", "d3");
  await untilListed(page, 2);
});

test("castling glides the king and the rook", async (t) => {
  const fen = "4k3/8/8/8/8/8/8/4K2R w K - 0 1";
  const page = await open(t, await serve(t, "play", "chess", "human", "human", "--start", fen));
  await page.evaluate(() => {
    const { animate } = Element.prototype;
    Element.prototype.animate = function (/** @type {Parameters<typeof animate>} */ ...terms) {
      document.body.dataset.glides += "+";
      return animate.apply(this, terms);
    };
    document.body.dataset.glides = "";
  });
  await play(page, "e1g1");
  assert.deepEqual([await listed(page), await page.getAttribute("body", "data-glides")], [["O-O"], "++"]);
  await page.locator(".lifted").first().waitFor({ state: "detached" });
});

test("Santorini names each step, and a slip in the last keeps the others", async (t) => {
  const page = await hostGame(t, "santorini");
  await untilTold(page, "Place a worker");
  await play(page, "a1 e5 a5 e1");
  await untilTold(page, "Choose a worker");
  await pick(page, "a1 a2");
  await untilTold(page, "Build beside it");
  await cell(page, "d4").click();
  await untilTold(page, "d4 is not next to a2");
  await play(page, "b2");
});

test("a double click on the first stone of Hex does not swap it", async (t) => {
  const page = await hostGame(t, "hex", { options: { size: "3", swap: "true" } });
  await untilAsked(page);
  await cell(page, "a1").click();
  await page.getByRole("button", { name: "swap" }).waitFor();
  await cell(page, "a1").dispatchEvent("click", { detail: 2 });
  await play(page, "b2");
  assert.deepEqual(await listed(page), ["a1", "b2"]);
});

test("a click anywhere in a column of Connect Four plays it, and the winning line is marked", async (t) => {
  const page = await open(t, await serve(t, "play", ownGame(t, "connect-four"), "human", "human"));
  for (const [at, name] of ["a6", "b4", "a1", "b6", "a5", "b1", "a6"].entries()) {
    await untilAsked(page);
    await cell(page, name).click();
    await untilListed(page, at + 1);
  }
  await untilStatus(page, "Red wins");
  assert.deepEqual(await withMark(page, "win"), ["a1", "a2", "a3", "a4"]);
});

test("the dialog offers only those who can play a game of dice", async (t) => {
  const page = await open(t, await serve(t, "play", ownGame(t, "pig")));
  const menu = page.locator("select[name=player]").last();
  await menu.locator("[value=strong]:disabled").waitFor({ state: "attached" });
  const offered = await menu.locator("option:enabled").evaluateAll((all) => all.map((one) => one.getAttribute("value")));
  assert.deepEqual(offered, ["human", "random", "mcts"]);
  await press(page, "Start");
  await untilStatus(page, "Your move");
});

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  test(`the play page passes the accessibility check in ${colorScheme} colours`, async (t) => {
    const page = await open(t, await serve(t, "play", "antichess", "human", "human", "--clock", "10m"), { colorScheme });
    await play(page, "e2e4 d7d5");
    await cell(page, "g1").click();
    await untilTold(page, "cannot move");
    await assertAccessible(page, "a game");
    for (const dialog of ["New game", "Rules", "Share"]) {
      await press(page, dialog);
      await page.locator("dialog").waitFor();
      await assertAccessible(page, dialog);
      await page.keyboard.press("Escape");
    }
  });
}
