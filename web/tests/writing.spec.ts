import { COUNTER, LEVELS, expect, gallery, test } from "./playground.ts";

test("the first screen has a puzzle that is solved", async ({ app, page }) => {
  await app.visit();
  await expect(app.editor).toContainText("Wolf, goat and cabbage");
  await expect(app.summary).toHaveText("Solved in 7 moves, the fewest possible.");
  await expect(app.summary).toBeInViewport();
  await app.isAccessible();
  const frame = page.frameLocator("iframe");
  await frame.getByRole("button", { name: "Last step" }).click();
  await expect(frame.locator("#caption")).toHaveText("7. cross(goat)");
});

test("a mistake is shown as it is typed, and its fix mends it", async ({ app, page }) => {
  await app.visit();
  await app.write(`# 😀\n${COUNTER.replaceAll(/\bn\b/g, "count").replace("goal count", "goal cuont")}`);
  await expect(page.locator(".cm-lintRange-error")).toHaveText("cuont");
  await expect(page.locator("#problems")).toContainText("Error on line 5");
  await app.isAccessible();
  await app.run("Solve");
  await expect(page.locator("#remarks")).toContainText("error[unknown-name]");
  await app.press("Replace cuont with count");
  await expect(page.locator("#problems li")).toHaveCount(0);
  await app.run("Solve");
  await expect(app.summary).toContainText("Solved in 4 moves");
});

test("a warning that needs a search appears too", async ({ app, page }) => {
  await app.open({ puzzle: "state n: 0..3 = 0\nmove add { n += 1 }\nmove jump { require n * n == 2; n = 0 }\ngoal n == 3\n" });
  await expect(page.locator("#problems")).toContainText("Warning on line 3");
});

test("colours, hover, completion and formatting", async ({ app, page }) => {
  await app.open({ puzzle: "const limit=2+3\nstate n=0\n" });
  await expect(page.locator(".is-keyword")).toHaveText(["const", "state"]);
  await page.locator(".is-constant").hover();
  await expect(page.locator(".cm-tooltip-hover")).toContainText("Value: 5");
  await app.editor.click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("goal n == lim");
  await expect(page.getByRole("option", { selected: true })).toContainText("limit");
  await page.getByRole("option", { selected: true }).click();
  await app.press("Format");
  await expect(page.locator("#puzzle .cm-line")).toHaveText(["const limit = 2 + 3", "state n = 0", "goal n == limit", ""]);
});

test("cases and params have fields", async ({ app, page }) => {
  await app.visit("#example=eight-puzzle");
  await app.tab("Setup");
  await page.getByLabel("Case").selectOption("hardest");
  await app.run("Solve");
  await expect(app.summary).toContainText("Solved in 31 moves");
  await page.getByLabel(/^start/).fill("123456708");
  await app.run("Solve");
  await expect(app.summary).toContainText("Solved in 1 move");
  await app.isAccessible();
});

test("a file of data is read as the command reads it", async ({ app, page }) => {
  await app.visit("#example=sokoban");
  await app.addFile("levels.xsb", Buffer.from("; Caf\xe9\n\n#####\n#@$.#\n#####\n", "latin1"));
  await expect(page.getByRole("alert")).toContainText("line 1 of levels.xsb is not text in UTF-8");
  await app.addFile("levels.xsb", Buffer.from(`\ufeff${LEVELS.replaceAll("\n", "\r\n")}`, "utf16le"));
  await expect(page.getByRole("textbox", { name: "The data" })).toContainText("Corridor");
  await app.run("Solve");
  await expect(page.locator(".row")).toHaveText([/Corridor.*3 moves/, /Corner.*5 moves/]);
  await app.isAccessible();
  await app.run("Show instance 2 of 2: Corner");
  await expect(page.frameLocator("iframe").locator("#count")).toHaveText("0 / 5");
});

test("a puzzle can be dropped, and then a file that it uses", async ({ app, page }) => {
  await app.visit();
  const drop = async (name: string, text: string) => {
    const dataTransfer = await page.evaluateHandle(([file, content]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content!], file!));
      return transfer;
    }, [name, text]);
    await app.editor.dispatchEvent("drop", { dataTransfer });
  };
  await drop("part2.puzzle", 'use "rules.puzzle"\ngoal n == 3\n');
  await expect(page.locator("#problems")).toContainText("there is no file rules.puzzle");
  await drop("rules.puzzle", COUNTER);
  await expect(page.locator("#problems li")).toHaveCount(0);
  await app.run("Solve");
  await expect(app.summary).toContainText("Solved in 2 moves");
});

test("work outlasts a reload, an example and a link", async ({ app, page }) => {
  await app.visit();
  await app.write(`puzzle "Mine"\n${COUNTER}`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Mine");
  await page.keyboard.insertText("# last words");
  await page.reload();
  await expect(app.editor).toContainText("# last words");

  await app.press("Puzzles");
  await expect(page.getByRole("heading", { name: "Sliding and pushing" })).toBeVisible();
  await app.isAccessible();
  await app.touch(page.getByRole("link", { name: "Rush Hour" }));
  await expect(app.summary).toContainText("Solved in 60 moves");
  await app.open({ puzzle: gallery("hanoi") });
  await app.write('puzzle "Other"');
  await app.press("Puzzles");
  await app.touch(page.getByRole("link", { name: "Mine", exact: true }));
  await expect(app.editor).toContainText("# last words");
});

test("two tabs on one puzzle lose nothing of each other's", async ({ app, page, context }) => {
  await app.visit();
  await app.write("# first");
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(other.getByRole("textbox", { name: "The puzzle" })).toHaveText("# first");
  await other.getByRole("textbox", { name: "The puzzle" }).fill("# there");
  await app.write("# here");
  const stored = await page.evaluate(() => Object.values(localStorage).map((it) => JSON.parse(it).project.puzzle));
  expect(stored.toSorted()).toEqual(["# here", "# there"]);
});

test("full storage is said, and the work stays within reach", async ({ app, page }) => {
  await app.visit();
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size >= 1; key++) {
      try {
        localStorage.setItem(`other${key}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await app.write(`puzzle "Mine"\n${COUNTER}`);
  await expect(page.locator("#saving")).toContainText("Not saved");
  await page.evaluate(() => (location.hash = "example=maze"));
  await expect(app.editor).toContainText("Maze");
  await page.goBack();
  await expect(app.editor).toContainText("Mine");
});

test("a project that was stored in format 1 opens", async ({ app, page }) => {
  await app.visit();
  const stored = { format: 1, title: "Old", savedAt: 1, project: { puzzle: COUNTER, goal: "n == 4" } };
  await page.evaluate((it) => localStorage.setItem("wend-project:old", it), JSON.stringify(stored));
  await app.visit();
  await expect(app.summary).toContainText("Solved in 2 moves");
});

test("an example of the manual opens in the editor, even offline", async ({ app, page, context }) => {
  await app.visit();
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await context.setOffline(true);
  await app.touch(page.getByRole("link", { name: "Manual" }));
  await page.waitForURL("**/tutorial.html");
  await app.isAccessible();
  await app.touch(page.getByRole("link", { name: "Overview" }));
  await app.touch(page.getByRole("link", { name: "Open in the editor" }).first());
  await expect(app.summary).toContainText("Solved at cost 17");
});
