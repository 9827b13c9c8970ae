// Every case of the gallery, against the command. `WEND` names that, if it is not the release build.

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { ROOT } from "../site/paths.ts";
import { expect, test } from "./playground.ts";

const WEND = process.env.WEND ?? `${ROOT}target/release/wend`;
const words = (text: string) => text.replaceAll(/\s+/g, " ").trim();

for (const name of readdirSync(`${ROOT}puzzles`).map((it) => basename(it, ".puzzle"))) {
  test(name, async ({ app, page }) => {
    test.setTimeout(300_000);
    await app.visit(`#example=${name}`);
    await app.run("Test");
    await expect(app.summary).toHaveText(/^(\d+) cases?: \1 passed\.$/);

    await app.tab("Setup");
    const cases = await page.locator("#case option").allTextContents();
    for (const chosen of cases.slice(1)) {
      const run = (command: string) => spawnSync(WEND, [command, `${ROOT}puzzles/${name}.puzzle`, "--case", chosen], { encoding: "utf8" });
      const solved = run("solve");
      const [command, { stdout, status }] = solved.stderr.includes("no-goal") ? ["Explore", run("explore")] : ["Solve", solved];
      expect([0, 1]).toContain(status);
      await page.getByLabel("Case").selectOption(chosen);
      await app.run(command);
      const verdict = (await app.summary.textContent())!.slice(chosen.length);
      expect(verdict).not.toBe("");
      const steps = command === "Solve" ? await page.locator("#cards details pre").allTextContents() : [];
      expect(words(stdout), chosen).toContain(words(`${steps} ${verdict}`));
    }

    await app.tab("Play");
    await expect(page.locator(".game .table, .game .terminal").locator("visible=true")).toHaveCount(1);
  });
}
