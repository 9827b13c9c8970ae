// The project that is open: its editors and fields, and keeping it saved.

import { placeholder } from "@codemirror/view";
import { byId, element, fill } from "./dom.ts";
import { PuzzleEditor } from "./editor/puzzle.ts";
import { TextEditor } from "./editor/text.ts";
import { Engine, type Runtime } from "./engine.ts";
import type { GoTo } from "./painted.ts";
import { BLANK, type Project } from "./project.ts";
import type { Reading, Subject } from "./protocol.ts";
import { Setup } from "./setup.ts";
import { Store } from "./store.ts";
import { Tabs } from "./tabs.ts";

const UNTITLED = "Untitled puzzle";
const MOST_FILE_BYTES = 16 << 20;

export class Workspace {
  readonly store = new Store();
  readonly tabs = new Tabs(byId("input-tabs"));
  readonly puzzle: PuzzleEditor;
  readonly data: TextEditor;
  reading: Reading | undefined;
  /** An example or a link has none until it is changed. */
  id: string | undefined;
  private readonly setup: Setup;
  private readonly decoder: Engine;

  constructor(runtime: Runtime, private readonly onChange: () => void) {
    const changed = (): void => this.changed();
    this.decoder = new Engine(runtime);
    this.setup = new Setup(() => {
      changed();
      void this.puzzle.read();
    });
    this.data = new TextEditor(byId("data-text"), "The data", changed, placeholder("Paste data here, or drop a file."));
    this.puzzle = new PuzzleEditor(runtime, {
      files: () => this.setup.files,
      onChange: changed,
      onRead: (reading) => this.takeReading(reading),
    });
    addEventListener("beforeunload", (event) => this.store.unsaved.size > 0 && event.preventDefault());
  }

  get project(): Project {
    return { puzzle: this.puzzle.editor.text, data: this.data.text, ...this.setup.settings };
  }

  get subject(): Subject {
    return { ...this.project, maxMegabytes: this.setup.maxMegabytes };
  }

  get title(): string {
    return this.reading?.title?.slice(0, 200) || UNTITLED;
  }

  open(project: Project, id?: string): void {
    [this.id, this.reading] = [id, undefined];
    this.setup.load(project);
    this.data.load(project.data);
    this.puzzle.load(project.puzzle);
    this.tabs.show("puzzle");
    this.showState();
  }

  /** As a project of the user's own, with an address of its own. */
  openNew(project: Project, opensGame = false): void {
    const id = this.store.save(undefined, this.title, project);
    location.hash = `mine=${id}${opensGame ? "&open=play" : ""}`;
  }

  /** The project stays open, as an example would. */
  forget(id: string): void {
    if (id !== this.id) return;
    this.id = undefined;
    history.replaceState(null, "", location.pathname);
    this.showState();
  }

  readonly goTo: GoTo = (text, line) => {
    document.body.classList.remove("playing");
    this.tabs.show(text);
    (text === "data" ? this.data : this.puzzle.editor).selectLine(line);
  };

  /** A puzzle is opened, unless this one uses it. Anything else is data. */
  async addFiles(files: File[]): Promise<void> {
    const encoding = byId<HTMLSelectElement>("encoding").value;
    const puzzles = new Map<string, string>();
    const data: string[] = [];
    for (const file of files) {
      const { name } = file;
      if (file.size > MOST_FILE_BYTES) throw new Error(`\`${name}\` is larger than the playground’s limit of 16 MB.`);
      const bytes = new Uint8Array(await file.arrayBuffer());
      // As for the command, an encoding is the data's if there is any.
      const isPuzzle = /\.puzzle$/i.test(name);
      const isBesideData = isPuzzle && files.some((it) => !/\.puzzle$/i.test(it.name));
      const text = await this.decoder.ask("decode", { name, bytes, encoding: isBesideData ? "" : encoding });
      if (isPuzzle) puzzles.set(name, text);
      else data.push(text);
    }
    const fresh = [...puzzles].filter(([name]) => !this.setup.wants(name));
    if (data.length > 1 || fresh.length > 1) throw new Error("Open one puzzle and one file of data at a time, and then the files that it uses.");
    if (fresh[0]) return this.openNew({ ...BLANK, puzzle: fresh[0][1], data: data[0] ?? "" });
    for (const [name, text] of puzzles) this.setup.setFile(name, text);
    if (data[0] === undefined) return;
    this.data.replace(data[0]);
    this.tabs.show("data");
  }

  private changed(): void {
    this.save();
    this.onChange();
  }

  private save(): void {
    const id = this.store.save(this.id, this.title, this.project);
    if (id !== this.id) history.replaceState(null, "", `#mine=${id}`);
    this.id = id;
    this.showState();
  }

  private takeReading(reading: Reading): void {
    this.reading = reading;
    this.setup.show(reading);
    document.title = `${this.title} · Wend`;
    byId("title").textContent = this.title;
    if (this.id !== undefined && this.store.titleOf(this.id) !== this.title) this.save();
  }

  private showState(): void {
    const { data, case: chosen, params, goal, print, maxMoves } = this.project;
    byId("data-tab").classList.toggle("filled", Boolean(data.trim()));
    byId("setup-tab").classList.toggle("filled", Boolean(chosen || goal.trim() || print.trim() || maxMoves !== null || Object.keys(params).length));
    const isLost = this.id !== undefined && this.store.unsaved.has(this.id);
    const warning = element("strong", {}, "Not saved: the browser’s storage is full or forbidden. Share can download it.");
    const words = isLost ? warning : this.id === undefined ? "" : "Saved in this browser";
    if (byId("saving").textContent !== (isLost ? warning.textContent : words)) fill(byId("saving"), words);
  }
}
