// What a person does on the play page, for the tests to do likewise.

import { open, serve } from "./harness.mjs";

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

/**
 * @typedef {object} Terms
 * @property {Record<string, string>} [options]
 * @property {[string, string]} [players] Two people, unless this says otherwise.
 * @property {string} [clock]
 */

/**
 * Starts a server, and on its page a game.
 * @param {TestContext} t
 * @param {string} game
 * @param {Terms} [terms]
 */
export async function hostGame(t, game, terms) {
  const page = await open(t, await serve(t, "play"));
  await submitSetup(page, game, terms);
  await page.locator("dialog").waitFor({ state: "detached" });
  return page;
}

/**
 * Fills in the new-game dialog, and presses Start.
 * @param {Page} page
 * @param {string} game
 * @param {Terms} [terms]
 */
export async function submitSetup(page, game, terms = {}) {
  const { options = {}, players = ["human", "human"], clock } = terms;
  await page.check(`input[name=game][value=${game}]`);
  for (const [name, value] of Object.entries(options)) {
    const field = page.locator(`.options [name=${name}]`);
    const isMenu = await field.evaluate((element) => element.tagName === "SELECT");
    await (isMenu ? field.selectOption(value) : field.fill(value));
  }
  for (const [seat, player] of players.entries()) {
    await page.locator("select[name=player]").nth(seat).selectOption(player);
  }
  if (clock) await page.locator("select[name=clock]").first().selectOption(clock);
  await press(page, "Start");
}

/** @type {(page: Page, name: string) => Promise<void>} */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** @type {(page: Page, name: string) => import("playwright-core").Locator} */
export const cell = (page, name) => page.locator(`[data-cell="${name}"]`);

/**
 * Clicks the cells that `text` names, each once the page offers it.
 * @param {Page} page
 * @param {string} text
 */
export async function pick(page, text) {
  for (const name of text.match(/[a-z]\d+/g) ?? []) {
    await page.click(`[data-cell="${name}"]:is(.selectable, .target)`);
  }
}

/**
 * Plays moves by clicking, and waits for each to be listed.
 * @param {Page} page
 * @param {string} moves Separated by spaces.
 */
export async function play(page, moves) {
  let count = (await listed(page)).length;
  for (const move of moves.split(" ")) {
    await pick(page, move);
    await untilListed(page, ++count);
  }
}

/** @type {(page: Page) => Promise<string[]>} */
export const listed = (page) => page.locator("#history td button").allTextContents();

/** @type {(page: Page, count: number) => Promise<void>} */
export const untilListed = (page, count) =>
  page
    .locator("#history td button")
    .nth(count - 1)
    .waitFor({ state: "attached" });

/** @type {(page: Page) => Promise<void>} */
export const untilAsked = (page) => page.locator(".cell.selectable").first().waitFor();

/** @type {(page: Page, text: string | RegExp) => Promise<void>} */
export const untilStatus = (page, text) => page.locator("#status", { hasText: text }).waitFor();

/**
 * The names of the cells that have a mark, in order.
 * @param {Page} page
 * @param {"selectable" | "selected" | "target" | "last"} mark
 */
export function marked(page, mark) {
  const cells = page.locator(`.cell.${mark}`);
  return cells.evaluateAll((all) => all.map((one) => one.getAttribute("data-cell")).sort());
}
