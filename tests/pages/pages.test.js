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
  await page.setViewportSize({ width: 320, height: 700 });
  await page.emulateMedia({ colorScheme: "dark" });
  for (const line of ["solve knight", "solve jealous-husbands", "explore knight"]) {
    const [command, name] = line.split(" ");
    await show(command, gallery(name));
    ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), line);
    const overflows = (all) => all.some((it) => it.scrollWidth > it.clientWidth);
    equal(await page.$$eval(".controls, .card", overflows), false, line);
    const background = await page.$eval("body", (it) => getComputedStyle(it).backgroundColor);
    ok(Number(background.match(/\d+/)[0]) < 64, line);
  }
});

pageTest("a space shows its layers, heat and graph", async ({ page, show, count, run }) => {
  const { layers } = await show("explore", gallery("knight"));
  equal(await count("#chart .bar"), layers.length);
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

pageTest("a page says what the goal is, and marks it", async ({ page, show, count }) => {
  await show("solve", gallery("jugs"));
  assert.match(await page.textContent("#rules"), /^The jugs start empty .* any jug\.$/);
  equal(await page.textContent("#aim"), "Goal: wanted in values(water), where wanted is 4");
  const heights = await page.$$eval("#scene rect.floor", (all) => all.map((it) => it.height.baseVal.value));
  ok(heights[0] < 0.7 * heights[1], `${heights}`);
  equal(await count("#ending"), 1);

  const boxOf = (selector) => page.locator(selector).boundingBox();
  for (const [name, piece] of [["rush-hour", "A"], ["klotski", "B"]]) {
    await show("solve", gallery(name));
    await page.keyboard.press("End");
    equal(await page.textContent("#low > g:has(.star)"), piece);
    const [wanted, arrived] = [await boxOf(".wanted"), await boxOf("#low > g:has(.star) .piece")];
    for (const side of ["x", "y", "width", "height"]) ok(Math.abs(wanted[side] - arrived[side]) < 20, side);
  }
});

pageTest("pictures do not mislead", async ({ page, show, count }) => {
  await show("solve", gallery("sokoban").replace(/"""[^]*?"""/, '["#@$.*#"]'));
  equal(await count("#scene .target"), 2);

  const { path } = await show("solve", gallery("lights-out"));
  for (const label of path.slice(0, 4)) {
    await page.keyboard.press("ArrowRight");
    const place = await page.$eval("#top > g:not(.gone):has(.pressed)", (it) => it.style.transform);
    const [col, row] = place.match(/\d+/g).map((it) => Math.floor(it / 40));
    equal(`press((${row},${col}))`, label);
  }

  await show("solve --case four", gallery("missionaries"));
  equal(await count("#scene .water"), 1);
  assert.doesNotMatch(await page.textContent("#scene"), /true|false/);
  assert.match(await page.textContent("#reasons"), /never outnumbered[^]*nearest the goal/);
});

pageTest("clicks, Space and the address work together", async ({ page, show }) => {
  await show("solve", gallery("klotski"));
  await page.click("#next");
  await page.keyboard.press(" ");
  equal(await page.getAttribute("#play", "aria-label"), "Pause");
  await page.click("#rows button:has(.number:text-is('9'))", { delay: 700 });
  equal(await page.textContent("#count"), "9 / 116");
  await page.waitForURL(/#9$/);
  await page.evaluate(() => location.assign("#40"));
  await page.waitForFunction(() => slider.value === "40");
});

pageTest("a graph suits fingers and keys", async ({ page, show, count }) => {
  await page.setViewportSize({ width: 320, height: 700 });
  await show("explore", gallery("knight"));
  ok((await page.locator("#graph .reach").first().boundingBox()).width >= 32);
  await page.waitForSelector("#more");
  await page.focus("#graph [tabindex='0']");
  for (const key of ["ArrowRight", "ArrowDown"]) await page.keyboard.press(key);
  equal(await page.getAttribute(".node.chosen:focus", "data-node"), "2");
  equal(await count(".edge.chosen"), await count("#exits button"));
});

pageTest("a bound on moves draws each state once", async ({ show, count }) => {
  await show("explore", "state x: 0..2 = 0\nmove turn { x = (x + 1) % 3 }\nwithin 1000000 moves");
  equal(await count("#graph .node"), 3);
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
