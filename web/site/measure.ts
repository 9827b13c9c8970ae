// Times the six classics in the playground and on the command line, and weighs the first visit.
// It needs `web/build` and `cargo build --release`.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import { type Page, chromium } from "@playwright/test";
import sirv from "sirv";
import { fragmentOf } from "../src/link.ts";
import { BLANK } from "../src/project.ts";
import { LAUNCH } from "./browser.ts";
import { ROOT, SITE } from "./paths.ts";

const ROUNDS = 5;
const CLASSICS: [name: string, puzzle: string, params: Record<string, string>][] = [
  ["tiles-2x5", "sliding-tiles", { rows: "2", cols: "5" }],
  ["pancake-10", "pancakes", { n: "10" }],
  ["hanoi-4x12", "hanoi", { discs: "12", pegs: "4" }],
  ["lights-5x5", "lights-out", { size: "5" }],
  ["cube-2x2x2", "pocket-cube", { corners: "0..6" }],
  ["knight-2000", "knight-distances", { rows: "2000", cols: "2000" }],
];

function median(times: number[]): number {
  return times.toSorted((a, b) => a - b)[times.length >> 1] ?? NaN;
}

async function idle(page: Page): Promise<void> {
  await page.locator("#activity", { hasText: "Took" }).waitFor();
}

/** From the click until the answer is on the page. */
function explore(): Promise<[milliseconds: number, answer: string]> {
  const [summary, began] = [document.getElementById("summary") as HTMLElement, performance.now()];
  document.querySelector<HTMLElement>("[data-command=explore]")?.click();
  return new Promise((resolve) => {
    const watcher = new MutationObserver(() => summary.textContent && resolve([performance.now() - began, summary.textContent]));
    watcher.observe(summary, { childList: true });
  });
}

const [fetched, serve] = [new Set<string>(), sirv(SITE)];
const server = createServer((request, response) => {
  fetched.add(request.url === "/" ? "/index.html" : (request.url ?? ""));
  serve(request, response);
});
await new Promise<void>((ready) => server.listen(0, "127.0.0.1", ready));
const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
const browser = await chromium.launch(LAUNCH);
const page = await (await browser.newContext({ serviceWorkers: "block" })).newPage();

await page.goto(address);
await idle(page);
const bytes = [...fetched].reduce((sum, it) => sum + gzipSync(readFileSync(SITE + it)).length, 0);
console.log(`Before the first answer: ${fetched.size} files, ${(bytes / 1e6).toFixed(2)} MB with gzip.\n`);

console.log("| Puzzle | Command | Playground | Ratio |\n|---|--:|--:|--:|");
for (const [name, puzzle, params] of CLASSICS) {
  const file = `${ROOT}puzzles/${puzzle}.puzzle`;
  const flags = ["explore", file, "--threads", "1", ...Object.entries(params).flatMap((it) => ["--set", it.join("=")])];
  await page.goto("about:blank");
  await page.goto(address + (await fragmentOf({ ...BLANK, puzzle: readFileSync(file, "utf8"), params }, false)));
  const [command, playground]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    await idle(page);
    const began = performance.now();
    const printed = execFileSync(process.env.WEND ?? `${ROOT}target/release/wend`, flags, { encoding: "utf8" });
    command.push(performance.now() - began);
    const [time, answer] = await page.evaluate(explore);
    if (!printed.includes(answer)) throw new Error(`${name}: the playground says “${answer}”`);
    playground.push(time);
  }
  const [native, web] = [median(command), median(playground)];
  console.log(`| ${name} | ${native.toFixed(0)} ms | ${web.toFixed(0)} ms | ${(web / native).toFixed(1)} |`);
}
await browser.close();
server.close();
