// The fields for a case, params, used files and limits. Each stands for one of the command's flags.

import { button, byId, element, fill } from "./dom.ts";
import { usualMegabytes } from "./engine.ts";
import type { Project } from "./project.ts";
import type { Reading } from "./protocol.ts";

type Settings = Omit<Project, "puzzle" | "data">;

const LONGEST_DEFAULT = 400;
/** Of each kind. Thousands would hold up the page. */
export const MOST_FIELDS = 500;

export class Setup {
  files: Record<string, string> = {};
  private params = new Map<string, string>();
  private chosenCase = "";
  private reading: Reading | undefined;
  /** What the fields were made for, so that one that is being typed in is not replaced. */
  private drawn = "";

  constructor(private readonly onChange: () => void) {
    for (const id of ["counted", "only", "goal", "print", "max-seconds", "max-moves"]) byId(id).oninput = onChange;
    byId("case").oninput = () => {
      this.chosenCase = field("case").value;
      onChange();
    };
    field("max-memory").placeholder = String(usualMegabytes());
  }

  load(project: Project): void {
    this.files = project.files;
    this.params = new Map(Object.entries(project.params));
    this.chosenCase = project.case;
    field("counted").checked = project.counted;
    field("only").value = project.only;
    field("goal").value = project.goal;
    field("print").value = project.print;
    field("max-seconds").value = String(project.maxSeconds ?? "");
    field("max-moves").value = String(project.maxMoves ?? "");
    [this.reading, this.drawn] = [undefined, ""];
  }

  get settings(): Settings {
    return {
      files: this.files,
      counted: field("counted").checked,
      only: field("only").value,
      case: this.chosenCase,
      params: Object.fromEntries([...this.params].filter(([, value]) => value.trim())),
      goal: field("goal").value,
      print: field("print").value,
      maxSeconds: wholeNumber("max-seconds"),
      maxMoves: wholeNumber("max-moves"),
    };
  }

  get maxMegabytes(): number {
    return wholeNumber("max-memory") || usualMegabytes();
  }

  /** Whether a `use` line names a file of this name. */
  wants(name: string): boolean {
    return this.missing().includes(name) || Object.hasOwn(this.files, name);
  }

  setFile(name: string, text: string | undefined): void {
    const others = Object.entries(this.files).filter(([other]) => other !== name);
    this.files = Object.fromEntries(text === undefined ? others : [...others, [name, text]]);
    this.onChange();
  }

  /** A case or a param that is set stays in view even once the puzzle has lost it. */
  show(reading: Reading): void {
    this.reading = reading;
    const cases = [...new Set(["", ...reading.cases.slice(0, MOST_FIELDS), this.chosenCase])];
    const declared = new Set(reading.params.map((it) => it.name));
    const lost = Object.keys(this.settings.params).filter((name) => !declared.has(name));
    const params = [...reading.params, ...lost.map((name) => ({ name, domain: "not in the puzzle", default: "" }))].slice(0, MOST_FIELDS);
    const files = Object.keys(this.files).slice(0, MOST_FIELDS);
    const missing = this.missing().slice(0, MOST_FIELDS);
    const drawn = JSON.stringify([cases, params, files, missing]);
    if (drawn === this.drawn) return;
    this.drawn = drawn;

    fill(byId("case"), ...cases.map((it) => new Option(it || "the defaults", it, false, it === this.chosenCase)));
    const none = element("p", { className: "hint" }, "Each ", element("code", {}, "param"), " gets a field here.");
    fill(byId("params"), ...params.map((it) => this.paramField(it)), params.length === 0 && none);
    const held = (name: string): HTMLElement => {
      const remove = button("Remove", () => this.setFile(name, undefined));
      return element("li", {}, element("code", {}, name), Object.assign(remove, { ariaLabel: `Remove ${name}` }));
    };
    const lacking = (name: string): HTMLElement =>
      element("li", {}, element("code", {}, name), button("Add this file…", () => byId("file").click()));
    fill(byId("files"), ...files.map(held), ...missing.map(lacking));
    byId("used").hidden = files.length + missing.length === 0;
  }

  private missing(): string[] {
    return (this.reading?.uses ?? []).filter((it) => !Object.hasOwn(this.files, it));
  }

  private paramField({ name, domain, default: written }: Reading["params"][number]): HTMLElement {
    const placeholder = written.slice(0, LONGEST_DEFAULT);
    const value = this.params.get(name) ?? "";
    const rows = Math.min(10, Math.max(...[placeholder, value].map((it) => it.split("\n").length)));
    const input = element("textarea", { value, placeholder, rows, spellcheck: false, autocapitalize: "off" });
    input.oninput = () => {
      this.params.set(name, input.value);
      this.onChange();
    };
    return element("label", {}, element("span", {}, name, domain && element("code", {}, domain)), input);
  }
}

function field(id: string): HTMLInputElement {
  return byId(id);
}

export function wholeNumber(id: string): number | null {
  const value = Math.ceil(field(id).valueAsNumber);
  return Number.isSafeInteger(value) && value >= 0 ? value : null;
}
