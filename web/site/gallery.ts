// The gallery's list, sorted into kinds, with a picture of each puzzle's start.

import { readFileSync, readdirSync } from "node:fs";
import { basename } from "node:path";
import type { Example } from "../src/gallery.ts";
import kinds from "./kinds.json";
import { ROOT } from "./paths.ts";
import { ask } from "./wend.ts";

export function gallery(): Example[] {
  const names = readdirSync(`${ROOT}puzzles`).map((it) => basename(it, ".puzzle"));
  const others = names.filter((name) => !Object.values(kinds).flat().includes(name));
  return Object.entries({ ...kinds, Others: others }).flatMap(([kind, those]) => those.map((name) => example(name, kind)));
}

function example(name: string, kind: string): Example {
  const project = { puzzle: readFileSync(`${ROOT}puzzles/${name}.puzzle`, "utf8"), maxMegabytes: 256 };
  const state = ask("play", { project, level: 0, moves: [] });
  if ("mistakes" in state) throw new Error(`${name} cannot be played:\n${state.mistakes}`);
  const { size, backdrop, pieces, overlay, variables } = state.position;
  const placed = pieces.map(({ at, markup }) => `<g transform="translate(${at.x} ${at.y})">${markup}</g>`);
  const picture = size.x > 0
    ? `<svg class="scene" viewBox="0 0 ${size.x} ${size.y}">${backdrop}${placed.join("")}${overlay}</svg>`
    : `<pre>${variables.map((it) => it.join(" = ")).join("\n")}</pre>`;
  return { name, kind, title: ask("read", { project }).title ?? name, picture };
}
