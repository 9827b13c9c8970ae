// The playground: what its address opens, and what its buttons do.

import { byId, debounced, fill } from "./dom.ts";
import { type Runtime, compile, troubleOf } from "./engine.ts";
import { exampleText, showGallery } from "./gallery.ts";
import { Game } from "./game/game.ts";
import { offerGenerator } from "./generator.ts";
import { projectInLink } from "./link.ts";
import { prose } from "./painted.ts";
import { BLANK, type Project } from "./project.ts";
import type { Command } from "./protocol.ts";
import { Results } from "./results.ts";
import { share } from "./share.ts";
import { Tabs } from "./tabs.ts";
import { Workspace } from "./workspace.ts";

const FIRST_EXAMPLE = "wolf-goat-cabbage";
const REPLAY_DELAY_MS = 500;

const runtime: Runtime = { module: compile("wend.wasm.xz"), workerUrl: "worker.js" };
const workspace = new Workspace(runtime, onChange);
const results = new Results(runtime, workspace.goTo, () => workspace.title);
const game = new Game(byId("play"), runtime, workspace.goTo);
const output = new Tabs(byId("output-tabs"), onOutputShown);
const startGameSoon = debounced(REPLAY_DELAY_MS, startGameIfDue);

/** The level to start, if the game is not of the project as it now is. */
let gameDue: { level?: number } | undefined;
let opening: symbol | undefined;

function startGameIfDue(): void {
  if (!gameDue || output.shown !== "play") return;
  game.open(workspace.subject, gameDue.level);
  gameDue = undefined;
}

/** On a narrow screen the output lies below the editor. */
function onOutputShown(panel: string): void {
  startGameIfDue();
  if (panel === "play") byId("output").scrollIntoView();
}

function onChange(): void {
  results.outdate();
  gameDue ??= {};
  startGameSoon();
}

function tell(error?: unknown): void {
  const trouble = error === undefined ? undefined : troubleOf(error);
  byId("notice").hidden = !trouble;
  fill(byId("notice-text"), ...prose(trouble ?? ""));
}

function run(command: Command): void {
  output.show("result");
  byId("output").scrollIntoView({ block: "nearest" });
  void results.run(command, workspace.subject);
}

async function projectAt(fields: URLSearchParams): Promise<{ project: Project; id?: string }> {
  const [id, example] = [fields.get("mine"), fields.get("example")];
  if (fields.has("v") || fields.has("z")) return { project: await projectInLink(fields) };
  if (example === null) {
    const saved = workspace.store.open(id ?? workspace.store.all()[0]?.id ?? "");
    if (saved) return saved;
    if (id !== null) throw new Error("That address is of a puzzle saved in another browser. Share gives a link that holds the puzzle.");
  }
  return { project: { ...BLANK, puzzle: await exampleText(example ?? FIRST_EXAMPLE) } };
}

async function openAddress(): Promise<void> {
  const ticket = (opening = Symbol());
  let fields = new URLSearchParams(location.hash.slice(1));
  tell();
  const { project, id } = await projectAt(fields).catch((error: unknown) => {
    tell(error);
    return projectAt((fields = new URLSearchParams()));
  });
  if (ticket !== opening) return;
  const opensGame = fields.get("open") === "play";
  // So that a reload opens this one, whatever another tab saves.
  if (id !== undefined) history.replaceState(null, "", `#mine=${id}`);
  workspace.open(project, id);
  game.close();
  gameDue = { level: 0 };
  document.body.classList.toggle("playing", opensGame && id === undefined);
  output.show(opensGame ? "play" : "result");
  await results.run("glance", workspace.subject);
}

for (const control of document.querySelectorAll<HTMLElement>("[data-command]")) {
  control.onclick = () => run(control.dataset.command as Command);
}
offerGenerator(workspace, results);
byId("format").onclick = () => void workspace.puzzle.format();
byId("show-gallery").onclick = () => showGallery(workspace.store, (id) => workspace.forget(id)).catch(tell);
byId("show-sharing").onclick = () => share(workspace.project, workspace.title).catch(tell);
byId("show-rules").onclick = () => workspace.goTo("puzzle", 1);
byId("dismiss").onclick = () => tell();
for (const id of ["open-file", "open-data"]) byId(id).onclick = () => byId("file").click();

function addFiles(files: FileList | null | undefined): void {
  byId<HTMLDialogElement>("gallery").close();
  tell();
  workspace.addFiles([...(files ?? [])]).catch(tell);
}

const picker = byId<HTMLInputElement>("file");
picker.onchange = () => {
  addFiles(picker.files);
  picker.value = "";
};
addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  addFiles(event.dataTransfer.files);
});
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run("solve");
  else if (event.key === "Escape") results.engine.stop();
});
addEventListener("hashchange", () => void openAddress().catch(tell));

// The rest of the site is fetched only after the first answer.
await openAddress().catch(tell);
await navigator.serviceWorker?.register("offline.js").catch(() => {});
