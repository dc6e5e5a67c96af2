// The viewer, served and as an exported file.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { arbiter, assertAccessible, assertFitsWidth, open, scratch, serve } from "./harness.mjs";

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

const HOSTILE = "</script><!--<img src=x onerror=alert(1)>";

/** Plays the first legal move with a score and a hostile log, and as x crashes on its third turn. */
const TALKER = `
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { type, id, ply, legal } = JSON.parse(line);
  if (type === "start") console.log('{"type":"ready"}');
  if (type !== "turn") return;
  console.error("pondering ply " + ply, ${JSON.stringify(HOSTILE)});
  if (ply === 4) process.exit(3);
  console.log(JSON.stringify({ type: "info", depth: 2, score: 100 + ply }));
  console.log(JSON.stringify({ type: "move", id, move: legal[0] }));
});`;

/**
 * Plays or continues a match in `folder`, whose odd games end in the hostile entrant's crash.
 * @param {string} folder
 * @param {number} games
 */
function talk(folder, games) {
  const [engine, run] = [join(folder, "talker.js"), join(folder, "run")];
  writeFileSync(engine, TALKER);
  const terms = `--set size=4 --seed 1 --move-time 30s --keep-logs --games ${games}`.split(" ");
  arbiter("match", "hex", engine, "builtin:random", "--a", `name=${HOSTILE}`, "--out", run, ...terms);
  return run;
}

/** @type {(t: TestContext, run: string, ...flags: string[]) => string} */
function exported(t, run, ...flags) {
  const file = join(scratch(t), "page.html");
  arbiter("export", run, "--to", file, ...flags);
  return pathToFileURL(file).href;
}

/** @type {(page: Page, text: string) => Promise<void>} */
const sees = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

/** @type {(page: Page, name: string) => Promise<void>} */
const follow = (page, name) => page.getByRole("link", { name }).first().click();

/**
 * Steps through game 1 of `talk` by buttons, keys and autoplay.
 * @param {Page} page
 */
async function stepThrough(page) {
  const stones = () => page.locator(".board .cell .piece").count();
  await sees(page, `${HOSTILE} crashed at move 5`);
  assert.equal(await stones(), 4);
  assert.match(await page.locator(".move[aria-current]").innerText(), /^5\s+✕ Crash/);
  assert.match(await page.locator(".said .log").innerText(), /pondering ply 4/);
  assert.equal(await page.locator(".chart .fatal").count(), 1);
  await page.getByRole("button", { name: "To the start" }).click();
  assert.equal(await stones(), 0);
  await page.getByRole("button", { name: "Next move" }).click();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  assert.equal(await stones(), 3);
  const said = await page.locator(".said").innerText();
  for (const text of ["Move 3", "score +102", `pondering ply 2 ${HOSTILE}`]) assert.ok(said.includes(text), said);
  assert.equal(await page.getByRole("img", { name: "Time a move" }).locator("rect").count(), 4);
  assert.equal(await page.getByRole("img", { name: `Score, as ${HOSTILE}` }).locator("circle").count(), 2);
  await page.keyboard.press("Home");
  await page.getByRole("button", { name: "Play" }).click();
  await sees(page, "5 / 5");
  await page.getByRole("button", { name: "Play" }).waitFor();
  assert.equal(await page.locator("img").count(), 0);
}

test("a run is followed live, from its standings to a fault's replay", async (t) => {
  const folder = scratch(t);
  const page = await open(t, await serve(t, "view", talk(folder, 2)));
  await sees(page, "Finished · 2 games");
  assert.ok((await page.locator(".standings").innerText()).includes(HOSTILE));
  await follow(page, "Cross-table");
  await page.locator(".cross td a").first().click();
  await page.getByRole("status").getByText("2 games").waitFor();
  talk(folder, 4);
  await page.getByRole("status").getByText("4 games").waitFor();
  await follow(page, "Faults");
  await follow(page, "2 forfeits");
  await page.getByRole("status").getByText("2 games").waitFor();
  assert.deepEqual(await page.locator(".games td a").allInnerTexts(), ["1", "3"]);
  await follow(page, "Game 1");
  assert.match(page.url(), /#game\/[\da-f]{16}$/);
  await stepThrough(page);
});

test("an exported game is replayed from disk, with its logs, and fits a phone", async (t) => {
  const file = exported(t, talk(scratch(t), 2), "--game", "1");
  const page = await open(t, file, { viewport: { width: 360, height: 700 }, colorScheme: "dark" });
  await stepThrough(page);
  await assertFitsWidth(page);
});

test("an exported report filters its games as the server does, and has no logs", async (t) => {
  const run = talk(scratch(t), 4);
  const [file, link] = [exported(t, run), await serve(t, "view", run)];
  assert.ok(!readFileSync(new URL(file), "utf8").includes("pondering"));
  const page = await open(t, file);
  const player = `player=${encodeURIComponent(HOSTILE)}`;
  const filters = ["order=longest", "result=second", `${player}&result=loss`, `${player}&fault=crash`, "reason=connected"];
  for (const filter of filters) {
    const served = await (await fetch(`${link}api/games?${filter}`)).json();
    await page.goto(`${file}#games?${filter}`);
    await page.reload();
    await page.getByRole("status").getByText("game").waitFor();
    const numbers = served.games.map((/** @type {{number: number}} */ game) => String(game.number));
    assert.deepEqual(await page.locator(".games td a").allInnerTexts(), numbers, filter);
  }
  await page.getByLabel("Ending").selectOption("crash");
  await follow(page, "Game 3");
  await sees(page, `${HOSTILE} forfeited at move 5: crash`);
  await follow(page, "Next");
  await sees(page, "Game 4:");
  assert.match(page.url(), /#game\/[\da-f]{16}$/);
  await page.goto(`${file}#game/2`);
  await sees(page, "Game 2:");
});

/**
 * Plays a round robin in which the talker, who may be staff, crashes against both of the others.
 * @type {(t: TestContext, onFault: string, staff: boolean) => string}
 */
function league(t, onFault, staff) {
  const folder = scratch(t);
  const [file, run] = [join(folder, "league.toml"), join(folder, "run")];
  writeFileSync(join(folder, "talker.js"), TALKER);
  const random = (/** @type {string} */ name) => `{ name = "${name}", run = "builtin:random" }`;
  const engines = [random("ann"), random("ben"), `{ run = "talker.js", staff = ${staff} }`];
  const terms = ['game = "hex"', "options.size = 4", "seed = 1", "sandbox = false", 'move_time = "30s"'];
  writeFileSync(file, [...terms, `on_fault = "${onFault}"`, `engine = [${engines}]`].join("\n"));
  arbiter("tournament", file, "--out", run);
  return run;
}

test("a report marks awarded games, wins by a staff fault and the disqualified", async (t) => {
  const page = await open(t, exported(t, league(t, "eject", true)));
  const tags = () => page.locator(".standings .tag").filter({ hasNotText: "tie" }).allInnerTexts();
  await sees(page, "Some wins came from a staff engine's fault");
  assert.deepEqual(await tags(), ["2 awarded", "2 won by staff fault", "staff", "ejected", "2 awarded"]);
  await follow(page, "Cross-table");
  await sees(page, "* Awarded by an ejection");
  const cells = await page.locator(".cross td > *").allInnerTexts();
  assert.deepEqual([cells.length, cells.filter((text) => text.startsWith("*"))], [4, ["*2/2", "*0/2"]]);

  await page.goto(exported(t, league(t, "disqualify", false)));
  await sees(page, "count for nobody");
  assert.deepEqual(await tags(), ["2 uncounted", "2 uncounted", "disqualified", "4 uncounted"]);
});

/**
 * Changes what `run.json` says.
 * @type {(run: string, change: (manifest: any) => void) => void}
 */
function amend(run, change) {
  const manifest = JSON.parse(readFileSync(join(run, "run.json"), "utf8"));
  change(manifest);
  writeFileSync(join(run, "run.json"), JSON.stringify(manifest));
}

test("a large field is paged and searched, and Back finds it as it was left", async (t) => {
  const run = talk(scratch(t), 2);
  amend(run, ({ entrants }) => {
    for (let n = 3; n <= 300; n++) entrants.push({ ...entrants[1], name: n === 3 ? "Zoë Søren" : `late-${n}` });
  });
  const page = await open(t, `${await serve(t, "view", run)}#cross-table`);
  await sees(page, "of 15");
  assert.equal(await page.locator(".cross tbody td").count(), 40 * 20);
  // Real keys, since Firefox reports no change after `fill`.
  await page.getByLabel("Page of rows").selectText();
  await page.keyboard.press("8");
  await page.keyboard.press("Enter");
  assert.equal(await page.locator(".cross tbody tr").count(), 20);
  await page.getByLabel("Find an engine").fill("zoe SOR");
  await page.getByLabel("Find an opponent").fill("random");
  assert.equal(await page.locator(".cross tbody td").count(), 1);
  await follow(page, "Zoë");
  await sees(page, "No game fits");
  await page.goBack();
  await page.getByLabel("Find an opponent").waitFor();
  assert.equal(await page.getByLabel("Find an engine").inputValue(), "zoe SOR");

  await follow(page, "Standings");
  await page.getByRole("link", { name: "late-200" }).scrollIntoViewIfNeeded();
  const scrolled = await page.evaluate(() => scrollY);
  assert.ok(scrolled > 1000);
  await follow(page, "late-200");
  await sees(page, "No game fits");
  await page.goBack();
  await page.waitForFunction((top) => scrollY === top, scrolled);
});

test("the heading, the state and those set aside follow the folder", async (t) => {
  const run = talk(scratch(t), 2);
  const page = await open(t, `${await serve(t, "view", run)}#faults`);
  await sees(page, `${HOSTILE} against random`);
  amend(run, (manifest) => {
    Object.assign(manifest, { title: "Finals", set_aside: [{ name: "carol", why: "no program" }] });
    manifest.settings.games = 4;
  });
  for (const text of ["Finals", "carol", "Not running · 2 of 4 games"]) await sees(page, text);
  await follow(page, "Standings");
  await sees(page, "Set aside, with no games: 1 engine");
});

test("a gauntlet on a phone keeps whole names and its deciding column, and ranks no staff", async (t) => {
  const folder = scratch(t);
  const names = ["one", "two"].map((part) => `a-very-long-team-name-${part}-with-a-very-long-ending`);
  const engines = [...names, "judge"].map((name) => `{ name = "${name}", run = "builtin:random", staff = ${name === "judge"} }`);
  const terms = ['game = "hex"', 'format = "gauntlet"', "options.size = 3", "sandbox = false", 'move_time = "30s"'];
  writeFileSync(join(folder, "class.toml"), [...terms, `engine = [${engines}]`].join("\n"));
  arbiter("tournament", join(folder, "class.toml"), "--out", join(folder, "run"));
  const page = await open(t, exported(t, join(folder, "run")), { viewport: { width: 360, height: 700 } });
  await sees(page, "Hex gauntlet");
  assert.deepEqual(await page.locator(".standings td.rank").allInnerTexts(), ["=1", "=1", ""]);
  const titles = await page.locator(".standings th").filter({ visible: true }).allInnerTexts();
  assert.deepEqual(titles, ["#", "Engine", "Score", "Elo"]);
  assert.ok(await page.locator(".scrolls").evaluate((table) => table.scrollWidth <= table.clientWidth));
});

test("a fault's replay keeps its controls on a small laptop's screen, even if both sides fail", async (t) => {
  const [broken, both] = ["broken.js", "run"].map((name) => join(scratch(t), name));
  writeFileSync(broken, 'throw new Error("no luck\\n".repeat(30));');
  arbiter("match", "hex", broken, broken, "--games", "1", "--out", both);
  for (const run of [talk(scratch(t), 2), both]) {
    const page = await open(t, exported(t, run, "--game", "1"), { viewport: { width: 1280, height: 800 } });
    const box = await page.locator(".stepper").boundingBox();
    assert.ok(box && box.y + box.height <= 800, JSON.stringify(box));
  }
});

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  test(`the viewer passes the accessibility check in ${colorScheme} colours`, async (t) => {
    const link = await serve(t, "view", talk(scratch(t), 2));
    const page = await open(t, link, { colorScheme });
    const screens = { standings: ".standings", "cross-table": ".cross", faults: ".counts", games: ".games", "game/1": ".forfeit" };
    for (const [screen, part] of Object.entries(screens)) {
      await page.goto(`${link}#${screen}`);
      await page.locator(part).first().waitFor();
      await assertAccessible(page, screen);
    }
  });
}

for (const game of ["chess", "antichess", "santorini", "chat-noir"]) {
  test(`an exported game of ${game} is drawn at its start and its end, with its clocks`, async (t) => {
    const run = join(scratch(t), "run");
    const terms = "--games 1 --seed 1 --clock 5m --move-limit 30".split(" ");
    arbiter("match", game, "builtin:random", "builtin:random", "--out", run, ...terms);
    const page = await open(t, exported(t, run, "--game", "1"));
    const { moves } = JSON.parse(readFileSync(join(run, "games.jsonl"), "utf8"));
    await sees(page, `Move ${moves.length}: `);
    assert.ok((await page.locator(".said").innerText()).includes(moves.at(-1)));
    const drawing = () => page.locator(".board").evaluate((board) => new XMLSerializer().serializeToString(board));
    const end = await drawing();
    await page.keyboard.press("Home");
    assert.notEqual(await drawing(), end);
    assert.deepEqual(await page.locator(".time-left").allInnerTexts(), ["5:00", "5:00"]);
    await page.keyboard.press("End");
    assert.equal(await drawing(), end);
  });
}
