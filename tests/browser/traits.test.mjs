// Both pages with secrets, trays, scores, typed moves and moves that are made at once.

import assert from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { arbiter, open, scratch, serve } from "./harness.mjs";
import { cell, listed, press, untilListed, untilStatus } from "./player.mjs";

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

const CARDS = fileURLToPath(new URL("../rules/cards.py", import.meta.url));

/** @type {(page: Page) => Promise<string[]>} */
const faces = (page) => page.locator(".item-card:not(.face-down)").allTextContents();

/** @type {(t: TestContext, traits: string) => string} */
function gameWith(t, traits) {
  const folder = scratch(t);
  copyFileSync(new URL("../rules/every_trait.py", import.meta.url), join(folder, "rules.py"));
  writeFileSync(join(folder, "engine.toml"), `run = "python3 rules.py ${traits}"`);
  return folder;
}

test("two people hand one screen over, and a watcher waits for the result", async (t) => {
  const host = await open(t, await serve(t, "play", CARDS, "human", "human"), { expected: /422/ });
  await press(host, "Rules");
  assert.equal(await host.locator(".prose p").last().textContent(), "<i>Or say something.</i>");
  await press(host, "Close");
  await press(host, "Share");
  const watcher = await open(t, await host.getByLabel("Watch").inputValue());
  await press(host, "Close");
  assert.deepEqual(await faces(host), []);
  assert.ok(await host.locator("#save").isHidden());

  await press(host, "Show North's side");
  await cell(host, "K♥").click();
  await untilListed(host, 1);
  assert.deepEqual(await faces(host), ["2♠"]);
  assert.equal(await host.locator(".face-down").count(), 2);
  assert.equal(await host.locator(".item-die circle").count(), 5);
  assert.deepEqual(await host.locator(".cell text").allTextContents(), ["1", "●", "12"]);
  await press(host, "Hand over to South");
  await press(host, "Show South's side");
  await cell(host, "9♣").waitFor();
  assert.deepEqual([await faces(host), await listed(host)], [["9♣", "<b>"], ["?"]]);

  const typed = host.getByLabel("Another move");
  await typed.fill("shout");
  await typed.press("Enter");
  await host.locator("#refused", { hasText: "not legal" }).waitFor();
  assert.equal(await typed.inputValue(), "shout");
  await typed.fill("say no more");
  await typed.press("Enter");
  await untilListed(watcher, 2);
  assert.deepEqual([await faces(watcher), await listed(watcher)], [[], ["?", "?"]]);
  await press(host, "Hand over to North");
  await press(host, "Show North's side");
  await cell(host, "2♠").click();

  for (const page of [host, watcher]) {
    await cell(page, "9♣").waitFor();
    assert.deepEqual(await listed(page), ["K♥", "say no more", "2♠"]);
    assert.deepEqual(await page.locator(".points b").allTextContents(), ["0", "2"]);
  }
  await press(watcher, "As North");
  await watcher.locator(".face-down").first().waitFor();
  assert.deepEqual(await listed(watcher), ["K♥", "?", "2♠"]);
});

test("moves that are made at once stay sealed, on two screens or one", async (t) => {
  const host = await open(t, await serve(t, "play", gameWith(t, "simultaneous"), "human", "human"));
  await press(host, "Share");
  const second = await open(t, await host.getByLabel("Play O").inputValue());
  await press(host, "Close");
  await press(second, "guess");
  await second.getByText("You chose guess").first().waitFor();
  await untilStatus(second, "Waiting for X");
  await host.click("[data-move=pass]");
  await untilListed(host, 2);

  await host.click("[data-move=pass]");
  await untilStatus(host, "O to move");
  assert.deepEqual(await listed(host), ["pass", "guess"]);
  await host.click("[data-move=pass]");
  await untilListed(second, 4);
});

test("a report has scores, and replays a game whole or as a seat saw it", async (t) => {
  const [run, report] = ["run", "report.html"].map((name) => join(scratch(t), name));
  arbiter("match", CARDS, "builtin:random", "builtin:random", "--games", "2", "--move-time", "60s", "--out", run);
  arbiter("export", run, "--to", report);
  const page = await open(t, pathToFileURL(report).href);
  await page.getByRole("columnheader", { name: "Mean score" }).waitFor();
  await page.getByRole("link", { name: "Games", exact: true }).click();
  await page.getByRole("cell", { name: "2 : 1" }).first().click();
  await press(page, "To the start");
  assert.deepEqual(await faces(page), ["9♣", "<b>", "K♥", "2♠"]);
  assert.deepEqual(await page.locator(".points").allTextContents(), ["0", "0"]);
  await press(page, "As south saw it");
  await page.waitForURL(/move=0&as=south$/);
  await page.reload();
  await page.locator(".face-down").first().waitFor();
  assert.deepEqual(await faces(page), ["9♣", "<b>"]);
  assert.equal(await page.locator(".move span").first().textContent(), "?");
});
