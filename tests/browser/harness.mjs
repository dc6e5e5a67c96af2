// What every browser test needs: the real command, a real browser, and no console errors.
//
// `.ci/browser` runs the tests. ARBITER names the executable. The browser is Chromium, or the one
// that CHROMIUM or FIREFOX names.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

/** @import { TestContext } from "node:test" */
/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

// Only `require` looks in NODE_PATH, where the tools are, outside the checkout.
const require = createRequire(import.meta.url);
/** @type {typeof import("playwright-core")} */
const { chromium, firefox } = require("playwright-core");
/** @type {typeof import("axe-core")} */
const axe = require("axe-core");

const ARBITER =
  process.env.ARBITER ?? fileURLToPath(new URL("../../target/debug/arbiter", import.meta.url));

/** The longest wait for anything, wide enough for a busy machine. */
const PATIENCE_MS = 60_000;

/** @type {Promise<Browser> | undefined} */
let browser;
after(async () => (await browser)?.close());

/** @type {WeakMap<TestContext, (() => unknown)[]>} */
const cleanUps = new WeakMap();

/**
 * Runs `step` when the test ends: the newest first, so that pages close before their server stops,
 * and all of them even if one fails.
 * @param {TestContext} t
 * @param {() => unknown} step
 */
function atEnd(t, step) {
  const steps = cleanUps.get(t) ?? [];
  if (steps.unshift(step) > 1) return;
  cleanUps.set(t, steps);
  t.after(async () => {
    /** @type {unknown[]} */
    const failures = [];
    for (const next of steps) {
      await Promise.resolve()
        .then(next)
        .catch((error) => failures.push(error));
    }
    if (failures.length) throw failures[0];
  });
}

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
  return process.env.CHROMIUM ?? found ?? assert.fail("Put chromium on the PATH, or set CHROMIUM.");
}

function launch() {
  // This channel drives an ordinary Firefox, by WebDriver BiDi.
  if (process.env.FIREFOX) return firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX });
  return chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Fails if axe finds that the page, as it now is, breaks a rule of WCAG 2.1 at level AA.
 * @param {Page} page
 * @param {string} screen Names it in the failure.
 */
export async function assertAccessible(page, screen) {
  await page.evaluate(axe.source);
  /** @type {import("axe-core").AxeResults} */
  const { violations } = await page.evaluate('axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"] })');
  const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
  assert.deepEqual(found, [], screen);
}

/**
 * A folder that is removed when the test ends.
 * @param {TestContext} t
 */
export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "arbiter-browser-"));
  atEnd(t, () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * Runs `arbiter` to its end, and gives its stdout. A failure throws.
 * @param {string[]} args
 */
export function arbiter(...args) {
  return execFileSync(ARBITER, args, { encoding: "utf8", stdio: "pipe" });
}

/**
 * Starts `arbiter play` or `arbiter view` on a free port until the test ends, and gives its link.
 * @param {TestContext} t
 * @param {string[]} args
 * @returns {Promise<string>}
 */
export async function serve(t, ...args) {
  const server = spawn(ARBITER, [...args, "--port", "0", "--no-open"], { cwd: scratch(t) });
  const closed = once(server, "close");
  let stderr = "";
  server.stderr.on("data", (text) => (stderr += text));
  atEnd(t, async () => {
    server.kill();
    await closed;
  });
  for await (const line of createInterface({ input: server.stdout })) {
    const link = /http:\/\/\S+/.exec(line);
    if (link) {
      server.stdout.resume();
      return link[0];
    }
  }
  await closed;
  return assert.fail(`arbiter ${args.join(" ")} printed no link:\n${stderr}`);
}

/**
 * Opens `url` in a browser context of its own, which shares nothing with any other. The test fails
 * if the page throws, or logs an error that `expected` does not match.
 * @param {TestContext} t
 * @param {string} url
 * @param {BrowserContextOptions & {expected?: RegExp}} [options]
 * @returns {Promise<Page>}
 */
export async function open(t, url, { expected, ...options } = {}) {
  browser ??= launch();
  const viewport = { width: 1200, height: 800 };
  const context = await (await browser).newContext({ viewport, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
  page.on("console", (message) => {
    if (message.type() === "error" && !expected?.test(message.text())) errors.push(message.text());
  });
  atEnd(t, async () => {
    await context.close();
    assert.deepEqual(errors, [], "the console has errors");
  });
  await page.goto(url);
  return page;
}

/** @param {Page} page */
export async function assertFitsWidth(page) {
  const [needed, given] = await page.evaluate(() => [document.documentElement.scrollWidth, document.documentElement.clientWidth]);
  assert.ok(needed <= given, `the page is ${needed} pixels wide, in a window of ${given}`);
}
