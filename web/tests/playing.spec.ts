import { type Page } from "@playwright/test";
import { COUNTER, LEVELS, expect, gallery, test } from "./playground.ts";

const standing = (page: Page) => page.locator(".game .table .verdict");
const onBoard = (page: Page, name: string | RegExp) => page.getByRole("group", { name: "The board" }).getByRole("button", { name });

test("the levels of a collection are played with keys", async ({ app, page }) => {
  await app.open({ puzzle: gallery("sokoban"), data: LEVELS }, true);
  await expect(standing(page)).toHaveText("Still needed: 3 moves.");
  await expect(app.editor).toBeHidden();
  await app.isAccessible();
  await page.keyboard.press("ArrowUp");
  await expect(page.locator(".message")).toContainText("step(up) is refused");
  for (let press = 0; press < 3; press++) await page.keyboard.press("ArrowRight");
  await expect(standing(page)).toHaveText("Solved in 3 moves! That is the best possible.");
  await page.keyboard.press("n");
  await expect(standing(page)).toHaveText("Still needed: 5 moves.");
  for (const key of ["Right", "Down"]) await page.keyboard.press(`Arrow${key}`);
  await expect(standing(page)).toContainText("2 moves, the last step(down)");
  await page.keyboard.press("u");
  await expect(standing(page)).toContainText("1 move, the last step(right)");
  await app.press("Restart");
  await expect(standing(page)).toHaveText("Still needed: 5 moves.");
});

test("a reload keeps the level and the moves made, but not for other rules", async ({ app, page }) => {
  await app.open({ puzzle: gallery("sokoban"), data: LEVELS }, true);
  await app.press("Next level");
  await expect(standing(page)).toHaveText("Still needed: 5 moves.");
  await page.keyboard.press("ArrowRight");
  await expect(standing(page)).toContainText("1 move, the last step(right)");
  await page.reload();
  await expect(standing(page)).toContainText("1 move, the last step(right)");
  await app.press("Undo");
  await expect(standing(page)).toHaveText("Still needed: 5 moves.");
  await app.open({ puzzle: `${gallery("sokoban")}\n# changed`, data: LEVELS }, true);
  await expect(standing(page)).toHaveText("Still needed: 3 moves.");
});

test("a piece is picked, and then where it goes", async ({ app, page }) => {
  await app.open({ puzzle: gallery("hanoi"), params: { discs: "2" } }, true);
  await app.touch(onBoard(page, /^Piece 1/));
  await app.touch(onBoard(page, /^shift\(1, 2\)/));
  await expect(standing(page)).toContainText("Still needed: 2 moves.");
  // This one has only one place to go.
  await app.touch(onBoard(page, /^Piece 2/));
  await expect(standing(page)).toContainText("Still needed: 1 move.");
  await onBoard(page, /^Piece 1/).hover();
  await page.mouse.down();
  await onBoard(page, /^shift\(1, 3\)/).hover();
  await page.mouse.up();
  await expect(standing(page)).toContainText("Solved in 3 moves!");
});

test("squares are pressed where nothing travels", async ({ app, page }) => {
  await app.open({ puzzle: gallery("lights-out"), params: { size: "2" } }, true);
  for (let square = 0; square < 4; square++) {
    await app.touch(onBoard(page, /^press/).nth(square));
    await expect(standing(page)).toContainText(square < 3 ? `${square + 1} move` : "Solved in 4 moves!");
  }
});

test("hints lead to the goal, and refusals have their reasons", async ({ app, page }) => {
  await app.visit();
  await app.tab("Play");
  await app.touch(page.getByText("Refused moves, and why"));
  await expect(page.locator(".game li")).toContainText(["wolf eats goat", "goat eats cabbage", "wolf eats goat"]);
  await app.isAccessible();
  for (let made = 0; made < 7; made++) {
    await expect(standing(page)).toContainText(`Still needed: ${7 - made} move`);
    await app.press("Hint");
    await expect(page.locator(".choices .primary")).toBeFocused();
    await page.keyboard.press("Enter");
  }
  await expect(standing(page)).toContainText("Solved in 7 moves!");
});

test("a puzzle with no picture is played from its list, and follows its edits", async ({ app, page }) => {
  await app.open({ puzzle: COUNTER });
  await app.tab("Play");
  await app.press("double");
  await expect(page.locator(".game dd")).toHaveText("2");
  await app.write(COUNTER.replace("20 = 1", "20 = 5"));
  await expect(standing(page)).toHaveText("Still needed: 1 move.");
});
