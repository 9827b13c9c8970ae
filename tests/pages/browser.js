// Runs `wend` in a folder of its own, and opens what it draws in headless Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = fileURLToPath(new URL("../..", import.meta.url));
const wend = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug/wend");
const onPath = process.env.PATH.split(delimiter).map((it) => join(it, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
});
after(() => browser.close());

export const read = (path) => readFileSync(join(root, path), "utf8");
export const gallery = (name) => read(`puzzles/${name}.puzzle`);

/** A test that fails if anything is left in `troubles`: a console message, an error or a request. */
export function pageTest(name, body) {
  test(name, async (context) => {
    const cwd = mkdtempSync(join(tmpdir(), "wend-"));
    const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
    context.after(() => page.close());
    context.after(() => rmSync(cwd, { recursive: true }));
    const troubles = [];
    page.on("console", (it) => troubles.push(it.text()));
    page.on("pageerror", (it) => troubles.push(it.message));
    page.on("request", (it) => it.isNavigationRequest() || troubles.push(it.url()));

    const write = (file, text) => writeFileSync(join(cwd, file), text);
    const open = (file) => page.goto(pathToFileURL(join(cwd, file)).href);
    const run = (line, program = wend) => {
      const ran = spawnSync(program, line.split(" "), { cwd, encoding: "utf8" });
      assert.ok([0, 1].includes(ran.status), ran.error ?? ran.stderr);
      return ran.stdout;
    };
    /** Opens the page of a command, and gives what the command says as JSON. */
    const show = async (command, puzzle) => {
      write("test.puzzle", puzzle);
      const said = JSON.parse(run(`${command} test.puzzle --html page.html --json`));
      await open("page.html");
      return said;
    };
    const count = (selector) => page.locator(selector).count();
    await body({ page, show, count, run, open, write, troubles });
    assert.deepEqual(troubles, []);
  });
}
