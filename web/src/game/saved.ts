// The script of a saved game, whose one file holds Wend, its worker and the project.

import { byId } from "../dom.ts";
import { compile, usualMegabytes } from "../engine.ts";
import { projectOf } from "../project.ts";
import { Game } from "./game.ts";

export interface Contents {
  format: number;
  title: string;
  project: unknown;
  worker: string;
  /** A data URL. */
  module: string;
}

const { title, project, worker, module }: Contents = JSON.parse(byId("contents").textContent);
document.title = byId("title").textContent = title;
const workerUrl = URL.createObjectURL(new Blob([worker], { type: "text/javascript" }));
new Game(byId("play"), { module: compile(module), workerUrl }).open({ ...projectOf(project), maxMegabytes: usualMegabytes() });
