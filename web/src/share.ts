// The dialog that gives links, a game in one file, and the texts themselves.

import { byId, download, fileName, fill } from "./dom.ts";
import { troubleOf } from "./engine.ts";
import type { Contents } from "./game/saved.ts";
import { fragmentOf } from "./link.ts";
import { base64 } from "./packing.ts";
import { FORMAT, type Project, brief } from "./project.ts";

/** Where the template takes its contents. */
const SLOT = '"CONTENTS"';

export async function share(project: Project, title: string): Promise<void> {
  const say = (words?: string): void => void fill(byId("share-note"), words);
  const fail = (error: unknown): void => say(troubleOf(error));
  const name = fileName(title);
  say();
  byId("save-game").onclick = () => savedGame(project, title).then((page) => download(`${name}.html`, page, "text/html"), fail);
  byId("save-puzzle").onclick = () => download(`${name}.puzzle`, project.puzzle, "text/plain");
  byId("save-data").onclick = () => download(`${name}.txt`, project.data, "text/plain");
  byId("save-data").hidden = !project.data;
  for (const [kind, opensGame] of [["edit", false], ["play", true]] as const) {
    const field = byId<HTMLInputElement>(`${kind}-link`);
    const fragment = await fragmentOf(project, opensGame).catch(fail);
    field.value = fragment ? new URL(fragment, location.href).href : "";
    field.onfocus = () => field.select();
    const copy = byId<HTMLButtonElement>(`copy-${kind}`);
    copy.disabled = !fragment;
    copy.onclick = async () => {
      try {
        await navigator.clipboard.writeText(field.value);
        say("Copied.");
      } catch {
        field.focus();
        say("The browser would not copy it. The link is selected, for you to copy.");
      }
    };
  }
  byId<HTMLDialogElement>("sharing").showModal();
}

async function savedGame(project: Project, title: string): Promise<string> {
  const get = async (path: string): Promise<Response> => {
    const response = await fetch(path);
    if (!response.ok) throw new Error(`The game was not saved, since ${path} could not be loaded.`);
    return response;
  };
  const [template, worker, module] = await Promise.all([get("game.html"), get("worker.js"), get("wend.wasm.xz")]);
  const contents: Contents = {
    format: FORMAT,
    title,
    project: brief(project),
    worker: await worker.text(),
    module: `data:;base64,${base64(await module.arrayBuffer())}`,
  };
  // With no `<` in it, nothing in the contents can end their element.
  return (await template.text()).replace(SLOT, () => JSON.stringify(contents).replaceAll("<", "\\u003c"));
}
