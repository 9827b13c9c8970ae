// Puts the site together, once `../build` has compiled Wend.

import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { type BuildOptions, buildSync } from "esbuild";
import { gallery } from "./gallery.ts";
import { manual } from "./manual.ts";
import { ROOT, SITE } from "./paths.ts";

function bundle(entry: string, options: BuildOptions = {}): string {
  const entryPoints = [`${ROOT}web/src/${entry}`];
  const built = buildSync({ entryPoints, bundle: true, minify: true, target: "es2022", ...options, write: false });
  return built.outputFiles[0]?.text ?? "";
}

function write(name: string, content: string): void {
  writeFileSync(`${SITE}/${name}`, content);
}

function copy(from: string, to: string): void {
  cpSync(ROOT + from, `${SITE}/${to}`, { recursive: true });
}

rmSync(SITE, { recursive: true, force: true });
mkdirSync(`${SITE}/manual`, { recursive: true });
copy("web/src/index.html", "index.html");
copy("web/src/icon.svg", "icon.svg");
copy("puzzles", "puzzles");
copy("src/driver/starter.puzzle", "puzzles/starter.puzzle");
copy("web/generated/wend.wasm.xz", "wend.wasm.xz");
write("main.js", bundle("main.ts", { format: "esm" }));
write("worker.js", bundle("workers/worker.ts"));
write("playground.css", bundle("styles/playground.css"));
write("manual.css", bundle("styles/manual.css"));
write("gallery.json", JSON.stringify(gallery()));

const game = readFileSync(`${ROOT}web/src/game/game.html`, "utf8")
  .replace("/*STYLE*/", () => bundle("styles/game.css"))
  .replace("/*SCRIPT*/", () => bundle("game/saved.ts", { format: "esm" }));
write("game.html", game);

for (const [name, page] of await manual()) write(`manual/${name}`, page);
for (const picture of readdirSync(`${ROOT}docs`).filter((it) => it.endsWith(".svg"))) copy(`docs/${picture}`, `manual/${picture}`);

const entries = readdirSync(SITE, { recursive: true, encoding: "utf8" });
const files = entries.filter((it) => statSync(`${SITE}/${it}`).isFile()).toSorted();
const version = files.reduce((hash, it) => hash.update(readFileSync(`${SITE}/${it}`)), createHash("sha256")).digest("hex");
write("offline.js", bundle("workers/offline.ts", { define: { FILES: JSON.stringify(files), VERSION: JSON.stringify(version) } }));
console.log(`The site is in ${SITE}.`);
