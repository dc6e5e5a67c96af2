// Games that leave one screen: to other browsers, and to a file and back.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { open, scratch, serve } from "./harness.mjs";
import { hostGame, listed, marked, play, press, untilListed, untilStatus } from "./player.mjs";

/** @import { Page } from "playwright-core" */

/** @type {(page: Page) => Promise<string[]>} */
const clocks = (page) => page.getByRole("timer").allTextContents();

/** @type {(page: Page) => Promise<string>} */
const bannerColour = (page) =>
  page.locator("#banner").evaluate((banner) => getComputedStyle(banner).backgroundColor);

test("two browsers play each other through a reload, and a third watches", async (t) => {
  const host = await hostGame(t, "chat-noir", { options: { size: "5", blocked: "0" } });
  await press(host, "Share");
  /** @param {string} label */
  const visit = async (label) => open(t, await host.getByLabel(label).inputValue());
  const keeper = await visit("Play Keeper");
  const cat = await visit("Play Cat");
  const watcher = await visit("Watch");

  await untilStatus(keeper, "Your move");
  await untilStatus(cat, "Waiting for Keeper");
  await untilStatus(watcher, "Keeper to move");
  assert.equal(await keeper.textContent("#identity"), "You play Keeper");
  assert.equal(await cat.textContent("#identity"), "You play Cat");
  assert.notEqual(await bannerColour(keeper), await bannerColour(cat));
  assert.deepEqual(await marked(cat, "selectable"), []);
  assert.deepEqual(await marked(watcher, "selectable"), []);
  assert.ok(await watcher.locator("#resign").isHidden());

  await play(keeper, "b1");
  await cat.reload();
  await untilStatus(cat, "Your move");
  await play(cat, "d3");
  await untilStatus(keeper, "Your move");
  await play(keeper, "a2");
  await untilStatus(cat, "Your move");
  await play(cat, "e3");
  for (const page of [keeper, cat, watcher, host]) {
    await untilStatus(page, "Cat wins");
    assert.deepEqual(await listed(page), ["b1", "d3", "a2", "e3"]);
  }
  await untilStatus(cat, "You win");
  await untilStatus(keeper, "You lose");
});

test("two people agree to a takeback and a draw, each with their own clock below the board", async (t) => {
  const host = await hostGame(t, "chess", { clock: "10m" });
  await press(host, "Share");
  const white = await open(t, await host.getByLabel("Play White").inputValue());
  const black = await open(t, await host.getByLabel("Play Black").inputValue());
  await black.locator("#near").getByRole("timer", { name: "Black" }).waitFor();
  await white.locator("#near").getByRole("timer", { name: "White" }).waitFor();
  await play(white, "a2a3");
  await press(white, "Take back");
  await black.getByText("White asks to take back").waitFor();
  await press(black, "Accept");
  await untilStatus(white, "Your move");
  await play(white, "e2e4");
  await untilListed(black, 1);
  assert.deepEqual(await listed(black), ["e4"]);
  await press(black, "Offer a draw");
  await press(white, "Accept");
  await untilStatus(black, "Draw: by agreement");
});

test("with eight tabs open in one browser, a move still goes through", async (t) => {
  const host = await hostGame(t, "hex", { options: { size: "3" } });
  for (let tabs = 1; tabs < 8; tabs++) {
    const tab = await host.context().newPage();
    await tab.goto(host.url());
    await untilStatus(tab, "X to move");
  }
  await host.bringToFront();
  await play(host, "b2");
});

test("a page that cannot reach its server says so, and catches up when it can", async (t) => {
  const host = await hostGame(t, "hex", { options: { size: "3" } });
  const second = await open(t, host.url());
  let isCut = true;
  await second.routeWebSocket("**/api/socket", (socket) => (isCut ? socket.close() : socket.connectToServer()));
  await second.reload();
  await second.locator("#offline").waitFor();
  await play(host, "b2");
  isCut = false;
  await untilListed(second, 1);
  assert.ok(await second.locator("#offline").isHidden());
});

test("a saved game plays on with its clocks, and a spoilt one is refused", async (t) => {
  const first = await hostGame(t, "chess", { clock: "5m+3s" });
  await play(first, "f2f3 e7e5");
  const [, running] = await clocks(first);
  await first.getByRole("timer", { name: "White" }).filter({ hasNotText: running }).waitFor();
  await press(first, "Pause");
  await untilStatus(first, "Paused");
  assert.deepEqual(await marked(first, "selectable"), []);
  const [download] = await Promise.all([first.waitForEvent("download"), first.click("#save")]);
  const [saved, spoilt] = ["saved.json", "spoilt.json"].map((name) => join(scratch(t), name));
  await download.saveAs(saved);
  writeFileSync(spoilt, readFileSync(saved, "utf8").replace("e7e5", "e7e4"));

  const second = await open(t, await serve(t, "play"), { expected: /status of 4\d\d/ });
  /** @type {(button: string, file: string) => Promise<void>} */
  const load = async (button, file) => {
    // Firefox's own chooser cannot be driven, so the click that would open it is caught.
    const input = second.locator("#file");
    await input.evaluate((it) => {
      it.onclick = (event) => {
        event.preventDefault();
        it.dataset.opened = "";
      };
      delete it.dataset.opened;
    });
    await press(second, button);
    await second.locator("#file[data-opened]").setInputFiles(file);
  };
  await load("Load a saved game", spoilt);
  await second.locator(".refusal", { hasText: "e7e4" }).waitFor();
  await press(second, "Close");
  await load("Load", saved);
  await press(second, "Load this game");
  await untilStatus(second, "Paused");
  assert.deepEqual(await listed(second), ["f3", "e5"]);
  assert.deepEqual(await clocks(second), await clocks(first));
  await load("Load", saved);
  await second.getByText("This replaces the game in progress").waitFor();
  await press(second, "Cancel");
  await press(second, "New game");
  assert.equal(await second.locator("select[name=clock]").first().inputValue(), "5m+3s");
  await press(second, "Cancel");
  await press(second, "Resume");
  await play(second, "g2g4 d8h4");
  await untilStatus(second, "Black wins: checkmate");
});
