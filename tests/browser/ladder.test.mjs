// A ladder's pages: two students who must not see each other's work, the staff, and the static site.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { arbiter, assertAccessible, assertFitsWidth, open, scratch, serve } from "./harness.mjs";

/** @import { Page } from "playwright-core" */

const HOSTILE = "<img src=x onerror=alert(1)>";
const NAMES = ["Annabel", `Roberto ${HOSTILE}`];
const TERMS = "game = 'hex'\noptions.size = 4\nmove_time = '30s'\nstartup = '60s'\nopening_moves = 1\n";

/**
 * An engine that plays the first legal move, and says `word` on stderr.
 * @param {string} word
 */
const engine = (word) => `import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print(json.dumps({"type": "ready"}))
    elif message["type"] == "turn":
        print("${word}", file=sys.stderr)
        print(json.dumps({"type": "move", "id": message["id"], "move": message["legal"][0]}))
`;

/** @param {string} file */
const rowsOf = (file) => readFileSync(file, "utf8").trim().split("\n").slice(1).map((line) => line.split(","));

/** @type {(page: Page, source: string, outcome: string) => Promise<void>} */
async function upload(page, source, outcome) {
  await page.getByLabel("A zip, or one source file").setInputFiles({ name: "bot.py", mimeType: "text/plain", buffer: Buffer.from(source) });
  await page.getByRole("button", { name: "Upload", exact: true }).click();
  await page.getByText(outcome).waitFor();
}

/**
 * All the text of a player's screen, and of each of its games at the first two chosen moves.
 * @type {(page: Page, alias: string) => Promise<string>}
 */
async function textAbout(page, alias) {
  await page.evaluate((hash) => location.assign(hash), `#player/${alias}`);
  await page.locator(".game-heading", { hasText: alias }).waitFor();
  const links = page.locator("a[href^='#game/']");
  await links.first().waitFor();
  let text = await page.locator("body").innerText();
  for (const href of await links.evaluateAll((all) => all.map((link) => link.getAttribute("href") ?? ""))) {
    await page.evaluate((hash) => location.assign(hash), `${href}?move=2`);
    await page.getByRole("heading", { name: href.slice("#game/".length) }).waitFor();
    text += await page.locator("body").innerText();
    await page.keyboard.press("ArrowRight");
    text += await page.locator("body").innerText();
  }
  return text;
}

test("two students upload and see only their own work, on the server and on the site", async (t) => {
  const folder = scratch(t);
  const [file, run, site] = ["ladder.toml", "run", "site"].map((name) => join(folder, name));
  writeFileSync(join(folder, "roster.csv"), `name\n${NAMES.join("\n")}\n`);
  writeFileSync(file, `${TERMS}format = 'ladder'\nroster = 'roster.csv'\ngames = 4\n[[engine]]\nrun = 'builtin:random'\nstaff = true\n`);
  const staffLink = await serve(t, "serve", file, "--out", run);
  const rows = rowsOf(join(run, "links.csv"));
  const aliases = rows.map((row) => row[1]);
  const expected = /status of 40[34]/;
  const [ann, bob] = [await open(t, rows[0][2], { expected }), await open(t, rows[1][2], { expected, viewport: { width: 360, height: 700 } })];

  await ann.getByText("There is no version yet.").waitFor();
  await upload(ann, engine("ann-thinks"), "Version 1 will play.");
  await upload(bob, "print(", "Version 1 will play, but fails");
  await bob.getByText("SyntaxError").first().waitFor();
  await upload(bob, engine("bob-thinks"), "Version 2 will play. Version 2 stands.");
  await upload(ann, `${engine("ann-thinks")}# again\n`, "Version 2 stands.");
  await ann.locator(".run-state", { hasText: /^16 games$/ }).waitFor();
  await ann.getByRole("img", { name: "Rating history" }).waitFor();
  await ann.getByRole("button", { name: "Make it stand: version 1" }).click();
  await ann.getByText("Version 1 was chosen").waitFor();
  await ann.getByRole("button", { name: `Only games against ${aliases[1]}` }).click();
  assert.ok((await ann.getByRole("group", { name: "Games" }).locator("a.name").allInnerTexts()).every((name) => name === aliases[1]));
  await assertAccessible(ann, "a student's page");
  await assertFitsWidth(bob);

  arbiter("export", run, "--format", "site", "--to", site);
  const homes = rowsOf(join(run, "site-links.csv")).map((row) => pathToFileURL(join(site, row[2])).href);
  const everybody = new URL("..", staffLink).href;
  /** @type {[Page, number][]} */
  const readers = [[ann, 0], [bob, 1], [await open(t, everybody), -1], [await open(t, homes[0]), 0], [await open(t, pathToFileURL(join(site, "index.html")).href), -1]];
  for (const [page, owner] of readers) {
    await page.getByRole("link", { name: "Leaderboard" }).click();
    await page.getByRole("link", { name: aliases[1] }).waitFor();
    const text = (await page.locator("body").innerText()) + (await textAbout(page, aliases[0])) + (await textAbout(page, aliases[1]));
    const seen = [NAMES[0], "ann-thinks", NAMES[1], "bob-thinks"].map((secret) => text.includes(secret));
    assert.deepEqual(seen, [owner === 0, owner === 0, owner === 1, owner === 1], page.url());
  }

  const staff = await open(t, staffLink);
  await staff.getByRole("link", { name: NAMES[1] }).waitFor();
  await assertAccessible(staff, "the leaderboard");
  await staff.getByRole("link", { name: "Faults" }).click();
  await staff.getByRole("link", { name: "Lost by a fault" }).first().click();
  await staff.getByText("SyntaxError").first().waitFor();
  await staff.getByRole("link", { name: "Queue" }).click();
  await staff.getByText("Nobody is waiting.").waitFor();
  await staff.getByRole("link", { name: "Class" }).click();
  await staff.getByLabel("The deadline, in your time zone").fill("2020-01-01T12:00");
  staff.once("dialog", (question) => question.accept());
  await staff.getByRole("button", { name: "Set deadline" }).click();
  await staff.getByText("The deadline is now 1 Jan 2020").waitFor();
  await assertAccessible(staff, "the class");
  await ann.getByRole("link", { name: "Your engine" }).click();
  await upload(ann, engine("late"), "If you need more time");

  await staff.getByRole("button", { name: "Manage Annabel" }).click();
  await staff.getByLabel("The extension, in your time zone").fill("2999-01-01T12:00");
  await staff.getByRole("button", { name: "Set extension" }).click();
  await ann.getByText("with your extension").waitFor();
  staff.on("dialog", (dialog) => dialog.accept());
  await staff.getByRole("dialog").getByRole("button", { name: "Replace the link" }).click();
  await ann.getByText("has been replaced").waitFor();
  await (await open(t, rowsOf(join(run, "links.csv"))[0][2])).getByRole("heading", { name: "Annabel" }).waitFor();
});

test("a knockout's bracket is revealed a round at a time", async (t) => {
  const folder = scratch(t);
  const [file, run] = [join(folder, "cup.toml"), join(folder, "run")];
  const engines = ["a", "b", "c", "d", HOSTILE].map((name, at) => `[[engine]]\nname = '${name}'\nrun = 'builtin:${at < 4 ? "random" : "greedy"}'\n`);
  writeFileSync(file, `${TERMS}format = 'knockout'\nseed = 1\ngames = 20\nsandbox = false\n${engines.join("")}`);
  arbiter("tournament", file, "--out", run);
  const page = await open(t, await serve(t, "view", run));
  await page.getByRole("button", { name: "Show all the results" }).click();
  await page.getByText(`${HOSTILE} wins.`).waitFor();
  assert.equal(await page.getByText("Bye").count(), 3);
  await assertAccessible(page, "the bracket");
  await page.getByRole("button", { name: "Hide the results" }).click();
  for (const undecided of [6, 2, 0]) {
    assert.equal(await page.getByText("To be decided").count(), undecided);
    assert.equal(await page.getByText(" wins.").count(), 0);
    await page.getByRole("button", { name: "Reveal the next round" }).click();
  }
  await page.getByText(`${HOSTILE} wins.`).waitFor();
  await page.locator("a.tie").last().click();
  await page.getByText("20 games", { exact: true }).waitFor();
});
