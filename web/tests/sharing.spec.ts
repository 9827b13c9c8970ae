import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { COUNTER, LEVELS, expect, gallery, test } from "./playground.ts";

const packed = (json: string) => `#v=1&z=${deflateSync(json).toString("base64url")}`;

const MARKUP = `# <img src=x onerror=alert(1)> </script>
puzzle "</title></script><img src=x onerror=alert(1)>"
param word = "<img src=x onerror=alert(1)>"
const other = "</svg><img src=x onerror=alert(1)>"
state at: list[1] of set([word, other]) = [word]
move go { at[0] = other; label word }
move stay { require at[0] == "" because "{word}" }
goal at[0] != word
show at[0]
case "<img src=x onerror=alert(1)>" { expect moves == 1 }
`;

test("a link opens the editor or the game", async ({ app, page }) => {
  await app.open({ puzzle: gallery("sokoban"), data: LEVELS.replace("Corner", "角 😀") });
  await app.press("Share");
  await expect(page.getByRole("dialog")).toBeVisible();
  await app.isAccessible();
  const [toGame, toEditor] = await Promise.all(["game", "editor"].map((it) => page.getByRole("textbox", { name: `Link to the ${it}` }).inputValue()));
  await app.visit(new URL(toEditor!).hash);
  await expect(app.editor).toContainText("Sokoban");
  await expect(page.locator(".row").last()).toContainText("角 😀");
  await app.visit(new URL(toGame!).hash);
  await expect(page.getByLabel("Level", { exact: true })).toContainText("2 of 2: 角 😀");
  await app.press("See the rules");
  await expect(app.editor).toBeVisible();
});

test("a link in format 1 opens", async ({ app }) => {
  await app.visit("#v=1&z=eJwlzDEKgDAQBMCvLFuKjWJjID9JEzHYJHeip4UhfxexH6Zyv54nJzru8YgFpvCYg5wWLUHgMQQpeiesei05oULQeYxoQTaN-TMepkHY_8dJV2lKx4mtvT6LH3I");
  await expect(app.summary).toContainText("Solved in 2 moves");
});

test("a saved game plays from a file, offline", async ({ app, page, context }, info) => {
  await app.open({ puzzle: gallery("sokoban").replace("Sokoban", () => "</script> $& Boxes"), data: LEVELS });
  await app.press("Share");
  const [saved] = await Promise.all([page.waitForEvent("download"), app.press("Save as a game")]);
  await saved.saveAs(info.outputPath(saved.suggestedFilename()));
  await context.setOffline(true);
  await page.goto(pathToFileURL(info.outputPath("script-boxes.html")).href);
  await expect(page.getByRole("heading")).toHaveText("</script> $& Boxes");
  await expect(page.getByRole("status")).toContainText("Still needed: 3 moves.");
  for (let press = 0; press < 3; press++) await app.press("Right");
  await expect(page.getByRole("status")).toContainText("Solved in 3 moves!");
  await app.isAccessible();
});

test("a link's text stays text", async ({ app, page }) => {
  await app.open({ puzzle: MARKUP });
  await expect(app.summary).toContainText("Solved in 1 move");
  await expect(page.frameLocator("iframe").locator("#rules")).toContainText("<img src=x");
  await page.locator(".is-constant").first().hover();
  await expect(page.locator(".cm-tooltip-hover")).toContainText("<img src=x");
  await app.run("Test");
  await app.tab("Setup");
  await app.tab("Play");
  await app.press("<img src=x onerror=alert(1)>");
  await expect(page.locator(".game dl")).toContainText("</svg><img");
  await expect(page.locator("img:not(.brand img, .cm-widgetBuffer)")).toHaveCount(0);
});

for (const [what, fragment, reason] of [
  ["is cut short", packed(JSON.stringify({ puzzle: gallery("maze") })).slice(0, -3), "damaged"],
  ["is no base64", "#v=1&z=%%%", "damaged"],
  ["holds no JSON", packed("{"), "damaged"],
  ["holds the wrong types", packed(JSON.stringify({ puzzle: COUNTER, params: { n: 1 } })), "wrong kind"],
  ["is from a later version", "#v=2&z=x", "later version"],
  ["unpacks to too much", packed(JSON.stringify({ puzzle: " ".repeat(20 << 20) })), "limit of 1 MB"],
]) {
  test(`a link that ${what} is refused`, async ({ app, page }) => {
    await app.visit(fragment);
    await expect(page.getByRole("alert")).toContainText(reason!);
    await expect(app.summary).toContainText("Solved in 7 moves");
  });
}
