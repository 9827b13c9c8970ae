// The playground as a user meets it. A test fails on any console message, error or outside request.

import { readFileSync } from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { ROOT } from "../site/paths.ts";
import { fragmentOf } from "../src/link.ts";
import { BLANK, type Project } from "../src/project.ts";

export { expect };

export const gallery = (name: string) => readFileSync(`${ROOT}puzzles/${name}.puzzle`, "utf8");

export const COUNTER = "state n: 1..20 = 1\nmove add { n += 1 }\nmove double { n *= 2 }\ngoal n == 10\n";
export const LEVELS = "; Corridor\n\n#######\n#@ $ .#\n#######\n\n; Corner\n\n######\n#@   #\n# $  #\n#  . #\n######\n";
/** Its search never ends, and takes little memory for its time. */
export const ENDLESS = `state n = 0
def churn(x) { let h = x; for i in 1..2000 { h = (h * 31 + i) % 1000003 }; return h }
move add { n += 1 + churn(n) % 2 }
goal churn(n) == 1000003 + n % 2 * n
`;

export class Playground {
  readonly summary: Locator;
  readonly editor: Locator;

  constructor(readonly page: Page, private readonly hasTouch: boolean) {
    this.summary = page.locator("#summary");
    this.editor = page.getByRole("textbox", { name: "The puzzle" });
  }

  async visit(fragment = "") {
    await this.page.goto("about:blank");
    await this.page.goto(`./${fragment}`);
    await this.idle();
  }

  async open(project: Partial<Project>, opensGame = false) {
    await this.visit(await fragmentOf({ ...BLANK, ...project }, opensGame));
  }

  async idle() {
    await expect(this.page.locator("#activity")).toHaveText(/^(Took|Stopped|Ended)/, { timeout: 100_000 });
  }

  async touch(control: Locator) {
    await (this.hasTouch ? control.tap() : control.click());
  }

  async press(name: string) {
    await this.touch(this.page.getByRole("button", { name, exact: true }));
  }

  async tab(name: string) {
    await this.touch(this.page.getByRole("tab", { name }));
  }

  async run(command: string) {
    await this.press(command);
    await this.idle();
  }

  async write(text: string) {
    await this.editor.click();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(text);
  }

  async addFile(name: string, buffer: Buffer) {
    await this.page.locator("#file").setInputFiles({ name, buffer, mimeType: "text/plain" });
  }

  async isAccessible() {
    // The frames are sandboxed, and `tests/pages` has their pages.
    const { violations } = await new AxeBuilder({ page: this.page }).exclude("iframe").analyze();
    expect(violations.map((it) => `${it.id}: ${it.nodes.map((node) => node.html.slice(0, 200) + node.failureSummary)}`)).toEqual([]);
    const width = this.page.viewportSize()!.width;
    expect(await this.page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  }
}

export const test = base.extend<{ app: Playground }>({
  app: async ({ page, context, baseURL, hasTouch }, use) => {
    const troubles: string[] = [];
    context.on("console", (it) => troubles.push(it.text()));
    context.on("weberror", (it) => troubles.push(it.error().message));
    context.on("dialog", (it) => void (it.type() === "alert" && troubles.push("an alert"), it.accept()));
    context.on("request", (it) => {
      if (!it.url().startsWith(baseURL!) && !/^(blob|data|file):/.test(it.url())) troubles.push(it.url());
    });
    await use(new Playground(page, hasTouch));
    expect(troubles).toEqual([]);
  },
});
