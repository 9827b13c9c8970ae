import { readFileSync } from "node:fs";
import { SITE } from "../site/paths.ts";
import { COUNTER, expect, gallery, test } from "./playground.ts";

test("the limit on memory is a message", async ({ app, page }) => {
  await app.open({ puzzle: gallery("sliding-tiles"), params: { rows: "4", cols: "4" } });
  await app.tab("Setup");
  await page.getByLabel("Megabytes").fill("20");
  await app.run("Explore");
  await expect(app.summary).toContainText("Stopped at the memory limit of 20");
});

test("memory that runs out past all limits is a message, and the page lives on", async ({ app, page }) => {
  // The worker's memory is taken before Wend starts, so that an ordinary allocation fails.
  await page.context().route("**/worker.js", async (route) => {
    const filler = `{ const Real = WebAssembly.instantiate;
      WebAssembly.instantiate = async (...all) => {
        const made = await Real(...all), { memory } = made.exports;
        memory.grow(65536 - 1600 - memory.buffer.byteLength / 65536);
        return made; }; }`;
    await route.fulfill({ contentType: "text/javascript", body: filler + readFileSync(`${SITE}/worker.js`, "utf8") });
  });
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "serviceWorker"));
  await app.open({ puzzle: `const big = [[i, i + 1] for i in 1..900000]\n${COUNTER.replace("10", "len(big)")}` });
  await app.run("Solve");
  await expect(page.locator("#remarks")).toHaveText("The browser ran out of memory.");
  await app.write(COUNTER);
  await app.run("Solve");
  await expect(app.summary).toContainText("Solved in 4 moves");
});

test("a product of more states than an address can number is searched like any other", async ({ app }) => {
  const puzzle = "state a: list[4] of 0..1023 = 0\nmove add(i in 0..3) { a[i] = (a[i] + 1) % 1024 }\ngoal a == [30, 20, 10, 5]\n";
  await app.open({ puzzle, maxMoves: 40 });
  await app.run("Explore");
  // The ways to share at most 40 among four.
  await expect(app.summary).toContainText("135,751");
});

test("deep nesting is answered or refused", async ({ app, page }) => {
  for (const depth of [40, 150, 20_000]) {
    await app.open({ puzzle: COUNTER.replace("10", `${"(1 * ".repeat(depth)}10${")".repeat(depth)}`) });
    await expect(page.locator("#result")).toContainText(depth < 100 ? "Solved in 4" : /Solved in 4|deep/);
  }
});

test("rules with a longer chain than the browser's stack holds are interpreted", async ({ app }) => {
  const puzzle = `state a: list[2500] of 0..1 = 0
state k: 0..9000 = 0
move flip { a[k % 2500] = 1 - a[k % 2500]; k += 1 }
goal sum(a) == 2499 and k > 5000`;
  await app.open({ puzzle, print: "moves" });
  await app.run("Solve");
  await expect(app.page.locator("#cards")).toHaveText("7499");
});

test("a link of many params and levels leaves the page answering", async ({ app, page }) => {
  const params = Object.fromEntries(Array.from({ length: 20_000 }, (_, it) => [`p${it}`, "1"]));
  await app.open({ puzzle: COUNTER, params });
  await expect(page.locator("#params textarea")).toHaveCount(500);
  await app.open({ puzzle: `param far = 1\ninput far\n${COUNTER.replace("10", "far")}`, data: "4\n".repeat(200_000) }, true);
  await expect(page.getByLabel("Level", { exact: true }).locator("option")).toHaveCount(500);
  await expect(page.locator(".game .table .verdict")).toHaveText("Still needed: 2 moves.");
});
