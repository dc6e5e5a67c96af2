// A tuning run in the viewer.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { arbiter, assertAccessible, assertFitsWidth, open, scratch, serve } from "./harness.mjs";

const HOSTILE = "<img onerror>";

test("each tuned parameter has a plot, under its name as text", async (t) => {
  const folder = scratch(t);
  const [file, run] = [join(folder, "tune.toml"), join(folder, "run")];
  const parameters = ["depth", HOSTILE].map((name) => `[[parameter]]\nname = '${name}'\nstart = 5\nmin = 0\nmax = 100\n`);
  const terms = "game = 'hex'\noptions.size = 4\nmove_time = '30s'\nreuse = true\nseed = 1\ngames = 40\n";
  writeFileSync(file, `${terms}[[engine]]\nrun = 'builtin:random'\n${parameters.join("")}`);
  arbiter("tune", file, "--out", run);
  const page = await open(t, await serve(t, "view", run));
  await page.getByText("After all 40 games").waitFor();
  const plot = page.getByRole("img", { name: HOSTILE });
  assert.equal((await plot.locator("polyline").getAttribute("points"))?.split(" ").length, 21);
  assert.equal(await page.locator("figure").count(), 2);
  await assertAccessible(page, "the parameters");
  await page.setViewportSize({ width: 375, height: 700 });
  await assertFitsWidth(page);
});
