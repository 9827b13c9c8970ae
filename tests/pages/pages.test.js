import assert from "node:assert/strict";
import { gallery, pageTest, read } from "./browser.js";

const { equal, deepEqual, notDeepEqual, ok } = assert;

/** The lettering of each piece, and where it is going to be. */
async function pieces(page) {
  const found = await page.$$eval("#low > g:not(.gone), #top > g:not(.gone)", (all) =>
    all.map((it) => [it.textContent, ...it.style.transform.match(/\d+/g).map(Number)]),
  );
  return found.sort();
}

const STEPPED = "knight maze eight-puzzle klotski sokoban wolf-goat-cabbage hanoi water-sort";
for (const name of STEPPED.split(" ")) {
  pageTest(`${name} steps through to its goal`, async ({ page, show }) => {
    const { path, moves } = await show("solve", gallery(name));
    const start = await pieces(page);
    let before = start;
    for (const [place, label] of path.entries()) {
      await page.keyboard.press("ArrowRight");
      equal(await page.textContent("#caption"), `${place + 1}. ${label}`);
      equal(await page.textContent("[aria-current] .label"), label);
      const now = await pieces(page);
      notDeepEqual(now, before);
      equal(now.length, start.length);
      before = now;
    }
    equal(await page.textContent("#count"), `${moves} / ${moves}`);
    await page.keyboard.press("Home");
    deepEqual(await pieces(page), start);
  });
}

pageTest("the last frame is the goal", async ({ page, show, count }) => {
  await show("solve", gallery("eight-puzzle"));
  await page.click("#last");
  const tray = Array.from("000000000");
  for (const [tile, x, y] of await pieces(page)) {
    tray[Math.floor(y / 40) * 3 + Math.floor(x / 40)] = tile;
  }
  equal(tray.join(""), "123804765");

  await show("solve", gallery("wolf-goat-cabbage"));
  const middle = await page.$eval("#scene", (it) => it.viewBox.baseVal.width / 2);
  const across = async () => (await pieces(page)).filter((it) => it[1] > middle).map((it) => it[0]);
  await page.click("#next");
  deepEqual(await across(), ["farmer", "goat"]);
  equal(await count(".changed mark"), 2);
  await page.keyboard.press("End");
  deepEqual(await across(), ["cabbage", "farmer", "goat", "wolf"]);
});

pageTest("ten thousand steps play, pause and seek", async ({ page, show, count }) => {
  const snake = `board 100 by 101\nstate me = board.top_left\ngoal me == (99, 99)
    move along { me += if me.row % 2 == 0 then right else left }
    move turn { require me.col == (if me.row % 2 == 0 then 100 else 0); me += down }`;
  equal((await show("solve", snake)).moves, 10_000);
  await page.keyboard.press(" ");
  await page.waitForFunction(() => slider.value > 20);
  await page.click("#play");
  const paused = await page.textContent("#count");
  await page.waitForTimeout(300);
  equal(await page.textContent("#count"), paused);
  await page.click("#slider");
  const step = Number(await page.textContent("[aria-current] .number"));
  ok(step >= 4900 && step < 5100, `${step}`);
  await page.click("[aria-current] + button");
  equal(await page.textContent("[aria-current] .number"), `${step + 1}`);
  await page.keyboard.press("End");
  await page.keyboard.press("PageUp");
  await page.click("#play");
  await page.waitForFunction(() => slider.value === "10000" && play.ariaLabel === "Play");
  equal(await page.textContent("#variables dd"), "(99,99)");
  ok((await count("*")) < 300);
});

pageTest("pages fit a phone and follow dark mode", async ({ page, show }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await page.emulateMedia({ colorScheme: "dark" });
  for (const line of ["solve knight", "solve jealous-husbands", "explore knight"]) {
    const [command, name] = line.split(" ");
    await show(command, gallery(name));
    ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), line);
    const background = await page.$eval("body", (it) => getComputedStyle(it).backgroundColor);
    ok(Number(background.match(/\d+/)[0]) < 64, line);
  }
});

pageTest("a space shows its layers, heat and graph", async ({ page, show, count, run }) => {
  const { layers } = await show("explore", gallery("knight"));
  equal(await count(".bar"), layers.length);
  const sizes = (rings) => rings.map((it) => it.querySelectorAll("text").length);
  deepEqual(await page.$$eval("#heat .ring", sizes), layers);
  await page.click("#radius");
  equal(await page.textContent("#within"), "within 3 moves");
  equal(await count(".beyond"), 3);
  equal(await count("#graph .node"), 64);
  for (let moves = 0; moves < 6; moves++) {
    await page.click("#exits .optimal");
  }
  equal(await page.textContent("#shown"), "knight=h8");
  equal(await count(".chosen.goal"), 1);

  await show("explore", gallery("sokoban"));
  equal(await count("#graph .dead"), JSON.parse(run("analyze test.puzzle --json")).dead_ends);
  await page.click("#graph .dead");
  assert.match(await page.textContent("#about"), /A dead end\./);
});

pageTest("pages with nothing to show are sound", async ({ page, show }) => {
  const stuck = "state x = 0\nmove stay { x = x }\ngoal x == 1";
  for (const text of [stuck, `${stuck}\nnever x == 0`, stuck.replace("0", "one of 0..<0")]) {
    for (const command of ["solve", "explore"]) {
      await show(command, text);
      ok(await page.textContent("#summary"));
      await page.keyboard.press(" ");
    }
  }
});

pageTest("markup stays text", async ({ page, show, count, run, open }) => {
  const [puzzle, markup] = [read("tests/pages/markup.puzzle"), '</script><b>"&'];
  await show("solve", puzzle);
  await page.keyboard.press("ArrowRight");
  equal(await page.textContent("h1"), markup);
  equal(await page.textContent("#caption"), `1. ${markup}`);
  ok((await page.textContent("#scene")).includes(markup));
  equal(await count("b"), 0);

  await show("explore", puzzle);
  equal(await page.textContent("#shown"), markup);
  equal(await page.textContent("#exits button"), markup);
  equal(await count("b"), 0);

  run("solve test.puzzle --svg strip.svg");
  run("explore test.puzzle --dot graph.dot");
  run("-Tsvg -O graph.dot", "dot");
  for (const file of ["strip.svg", "graph.dot.svg"]) {
    await open(file);
    const texts = await page.locator("text").allTextContents();
    for (const text of [markup, "<!--\\", "]]>&amp;"]) {
      ok(texts.includes(text), `${file}: ${texts}`);
    }
    equal(await count("b, parsererror"), 0);
  }
});

pageTest("an error or a request would be noticed", async ({ write, open, troubles }) => {
  write("there.css", "");
  for (const html of ["<script>missing()</script>", "<link rel=stylesheet href=there.css>"]) {
    write("page.html", html);
    await open("page.html");
    equal(troubles.splice(0).length, 1, html);
  }
});
