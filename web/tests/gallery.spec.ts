// Every case of the gallery, against the command. `WEND` names that, if it is not the release build.

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { ROOT } from "../site/paths.ts";
import { expect, test } from "./playground.ts";

const WEND = process.env.WEND ?? `${ROOT}target/release/wend`;
/** It holds a constant to its value. The best solution of its instance is out of reach. */
const ONLY_TESTED = "the first row of game 1";
const words = (text: string) => text.replaceAll(/\s+/g, " ").trim();

for (const name of readdirSync(`${ROOT}puzzles`).map((it) => basename(it, ".puzzle"))) {
  test(name, async ({ app, page }) => {
    await app.visit(`#example=${name}`);
    await app.run("Test");
    await expect(app.summary).toHaveText(/^(\d+) cases?: \1 passed\.$/);

    await app.tab("Setup");
    const cases = await page.locator("#case option").allTextContents();
    for (const chosen of cases.slice(1).filter((it) => it !== ONLY_TESTED)) {
      const file = `${ROOT}puzzles/${name}.puzzle`;
      const run = (...flags: string[]) => spawnSync(WEND, [...flags, file, "--case", chosen, "--max-time", "1m"], { encoding: "utf8" });
      const solved = run("solve");
      const [command, { stdout, status }] = solved.stderr.includes("no-goal") ? ["Explore", run("explore")] : ["Solve", solved];
      expect([0, 1]).toContain(status);
      await page.getByLabel("Case").selectOption(chosen);
      await app.run(command);
      const verdict = (await app.summary.textContent())!.slice(chosen.length);
      expect(verdict).not.toBe("");
      expect(words(stdout.replaceAll(file, "puzzle")), chosen).toContain(words(verdict));
      if (command !== "Solve" || status !== 0) continue;
      const { labels } = JSON.parse((await page.frameLocator("iframe").locator("#data").textContent())!);
      expect(labels, chosen).toEqual(JSON.parse(run("solve", "--json").stdout).path);
    }

    await app.tab("Play");
    await expect(page.locator(".game .table, .game .terminal").locator("visible=true")).toHaveCount(1);
  });
}
