import { ENDLESS, LEVELS, expect, gallery, test } from "./playground.ts";

test("no solution has its reasons, which lead to their lines", async ({ app, page }) => {
  await app.open({ puzzle: gallery("missionaries"), params: { n: "4" } });
  await expect(app.summary).toContainText("No solution");
  await app.isAccessible();
  await app.tab("Setup");
  await app.press("line 23");
  await expect.poll(() => page.evaluate(() => String(getSelection()))).toBe(gallery("missionaries").split("\n")[22]);
});

test("explore, analyze and test", async ({ app, page }) => {
  await app.visit("#example=missionaries");
  await app.run("Explore");
  await expect(app.summary).toContainText("16 states can be reached");
  await expect(page.frameLocator("iframe").locator("#graph .node")).toHaveCount(16);
  await app.run("Analyze");
  await expect(page.locator("#cards")).toContainText("The hardest start is solved in 12 moves");
  await app.write(`${gallery("missionaries")}case "wrong" { expect moves == 3 }\n`);
  await app.run("Test");
  await expect(app.summary).toContainText("1 failed");
  await expect(page.locator(".row.no")).toContainText("this is 11");
  await app.isAccessible();
});

test("a collection is ranked", async ({ app, page }) => {
  await app.open({ puzzle: gallery("sokoban"), data: LEVELS });
  await app.run("Analyze");
  await expect(page.locator("#remarks")).toContainText(/1\. .* Corner\s+2\. .* Corridor/);
});

const start = "[17, 1, 20, 9, 16, 2, 22, 19, 14, 5, 15, 21, 0, 3, 24, 23, 18, 13, 12, 7, 10, 8, 6, 4, 11]";
const TWENTY_FOUR = { puzzle: gallery("sliding-tiles"), params: { rows: "5", cols: "5", start } };

test("a good answer is found where the best is out of reach", async ({ app }) => {
  await app.open({ ...TWENTY_FOUR, maxSeconds: 4 });
  await app.run("Good answer");
  await expect(app.summary).toContainText(/\d+ moves/);
  await expect(app.page.frameLocator("iframe").locator("#count")).toHaveText(/0 \/ \d{3}/);
});

test("Stop keeps the best answer so far", async ({ app, page }) => {
  await app.open({ ...TWENTY_FOUR, maxSeconds: 600 });
  await app.press("Good answer");
  await expect(page.locator("#progress")).toContainText("best so far");
  await app.run("Stop");
  await expect(page.locator("#activity")).toContainText("Stopped after");
  await expect(app.summary).toContainText(/Solved in \d+ moves; there may be a better/);
  await expect(page.frameLocator("iframe").locator("#count")).toHaveText(/0 \/ \d{3}/);
});

test("a search shows its progress, and stops when it is told to", async ({ app, page }) => {
  await app.open({ puzzle: ENDLESS });
  await expect(app.summary).toContainText("takes more than a moment");
  await app.press("Solve");
  await expect(page.locator("#progress")).toContainText(/states, [\d,]+ moves deep/);
  await app.isAccessible();
  const busy = page.workers().length;
  await app.press("Stop");
  await expect(page.locator("#activity")).toContainText(/Stopped after .* states/);
  await expect.poll(() => page.workers().length).toBeLessThan(busy);
  await app.write(gallery("jugs"));
  await app.run("Solve");
  await expect(app.summary).toContainText("Solved in");
});
