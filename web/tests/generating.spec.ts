import { expect, gallery, test } from "./playground.ts";

test("a pack is generated, and played", async ({ app, page }) => {
  await app.visit("#example=sokoban");
  await app.press("Generate…");
  await page.getByLabel("Keep those where").fill("moves == 6");
  await page.locator("#take").fill("3");
  await app.isAccessible();
  await app.run("Make levels");
  await expect(page.locator(".pack figcaption")).toHaveText([1, 2, 3].map((it) => new RegExp(`^Level ${it} \\(6 moves`)));
  await app.isAccessible();
  await app.press("Play 3 levels");
  await expect(page.getByLabel("Level", { exact: true })).toContainText("3 of 3: Level 3 (6 moves");
  await expect(page.locator(".game .table .verdict")).toHaveText("Still needed: 6 moves.");
});

test("Stop keeps the levels that have been found", async ({ app, page }) => {
  await app.open({ puzzle: gallery("rush-hour") });
  await app.press("Generate…");
  await page.locator("#generator-seconds").fill("600");
  await app.press("Make levels");
  await expect(page.locator(".pack figure").first()).toBeVisible();
  await app.run("Stop");
  await expect(page.getByRole("button", { name: /^Play \d+ level/ })).toBeVisible();
});
