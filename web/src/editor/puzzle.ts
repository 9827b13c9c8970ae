// The puzzle's editor, and the list of problems under it.

import {
  acceptCompletion, closeCompletion, moveCompletionSelection, selectedCompletion, startCompletion,
} from "@codemirror/autocomplete";
import { type Diagnostic, forEachDiagnostic, nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { type EditorState, Prec, type Text } from "@codemirror/state";
import { EditorView, activateHover, keymap } from "@codemirror/view";
import { button, byId, debounced, element, fill } from "../dom.ts";
import { Engine, type Runtime, troubleOf } from "../engine.ts";
import { prose } from "../painted.ts";
import type { Finding, Reading, Subject } from "../protocol.ts";
import { assistance, recolour } from "./assistance.ts";
import { TextEditor } from "./text.ts";

const READING_DELAY_MS = 60;
const CHECKING_DELAY_MS = 400;

interface Surroundings {
  files(): Record<string, string>;
  onChange(): void;
  onRead(reading: Reading): void;
}

export class PuzzleEditor {
  readonly editor: TextEditor;
  // A check may search for seconds, and a hover work out a constant, while colours must keep up.
  private readonly reader: Engine;
  private readonly checker: Engine;
  private readonly helper: Engine;
  private readonly readSoon = debounced(READING_DELAY_MS, () => void this.read());
  private readonly reportSoon = debounced(CHECKING_DELAY_MS, () => void this.report());
  private latest: { doc: Text; reading: Reading } | undefined;

  constructor(runtime: Runtime, private readonly around: Surroundings) {
    [this.reader, this.checker, this.helper] = [new Engine(runtime), new Engine(runtime), new Engine(runtime)];
    const keys = keymap.of([
      { key: "Ctrl-Space", run: startCompletion },
      { key: "Escape", run: closeCompletion },
      { key: "ArrowDown", run: moveCompletionSelection(true) },
      { key: "ArrowUp", run: moveCompletionSelection(false) },
      { key: "Tab", run: acceptCompletion },
      { key: "Enter", run: acceptUnlessTyped },
      { key: "F8", run: nextDiagnostic },
      { key: "Mod-i", run: (view) => (activateHover(view, view.state.selection.main.head, 1), true) },
      { key: "Mod-.", run: fixOnThisLine },
      { key: "Shift-Alt-f", run: () => (void this.format(), true) },
    ]);
    const onChange = (): void => {
      // Its places are those of the old text.
      byId("problems").inert = true;
      this.readSoon();
      around.onChange();
    };
    const extra = [Prec.high(keys), EditorView.lineWrapping, assistance(this.helper, (state) => this.subject(state))];
    this.editor = new TextEditor(byId("puzzle-text"), "The puzzle", onChange, extra);
  }

  load(text: string): void {
    this.editor.load(text);
    fill(byId("problems"));
    void this.read();
  }

  async format(): Promise<void> {
    const state = this.editor.view.state;
    const result = await this.helper.supersede("format", { project: this.subject(state) }).catch(this.fail);
    if (!result || !this.isCurrent(state.doc)) return;
    if (!("text" in result)) this.fail("A puzzle can be formatted once it has no mistake of syntax.");
    else if (result.text !== this.editor.text) this.editor.replace(result.text);
  }

  async read(): Promise<void> {
    const state = this.editor.view.state;
    const reading = await this.reader.supersede("read", { project: this.subject(state) }).catch(this.fail);
    if (!reading || !this.isCurrent(state.doc)) return;
    this.latest = { doc: state.doc, reading };
    this.editor.view.dispatch({ effects: recolour.of(reading.highlights) });
    this.around.onRead(reading);
    this.reportSoon();
  }

  private async report(): Promise<void> {
    const [state, latest] = [this.editor.view.state, this.latest];
    if (!latest || !this.isCurrent(latest.doc)) return;
    this.show(latest.reading.findings);
    if (latest.reading.findings.some((it) => it.isError) || !this.editor.text.trim()) return;
    const findings = await this.checker.supersede("check", { project: this.subject(state) }).catch(this.fail);
    if (findings && this.isCurrent(state.doc)) this.show(findings);
  }

  private show(findings: Finding[]): void {
    const view = this.editor.view;
    view.dispatch(setDiagnostics(view.state, findings.map((it) => diagnosticOf(it, view.state.doc))));
    const row = ({ range, isError, message, code, fix }: Finding): HTMLElement => {
      const [headline = "", ...rest] = message.split("\n");
      const place = `line ${view.state.doc.lineAt(range[0]).number}`;
      const link = element("a", { href: `manual/diagnostics.html#${code}`, target: "_blank" }, code);
      return element(
        "li",
        { className: isError ? "mistake" : "limit" },
        element("strong", {}, isError ? "Error" : "Warning"),
        " on ",
        button(place, () => this.editor.select(...range), "place"),
        ": ",
        ...prose(headline),
        " (", link, ")",
        rest.length > 0 && element("p", {}, ...prose(rest.join("\n"))),
        fix && button(element("span", {}, ...prose(fix.title)), () => applyFix(view, fix), "fix"),
      );
    };
    const height = view.dom.offsetHeight;
    fill(byId("problems"), ...findings.map(row)).inert = false;
    // The list must not come to hide the line that is being typed.
    if (view.hasFocus && view.dom.offsetHeight < height) view.dispatch({ scrollIntoView: true });
  }

  private readonly fail = (error: unknown): undefined => {
    const trouble = troubleOf(error);
    if (!trouble) return;
    byId("problems").prepend(element("li", { className: "limit" }, ...prose(trouble)));
    byId("problems").inert = false;
  };

  private isCurrent(doc: Text): boolean {
    return doc === this.editor.view.state.doc;
  }

  private subject(state: EditorState): Subject {
    return { puzzle: state.doc.toString(), files: this.around.files() };
  }
}

function diagnosticOf({ range: [from, to], isError, isUnused, message, fix }: Finding, doc: Text): Diagnostic {
  // Once the text has changed, the places of a fix may be wrong.
  const apply = (view: EditorView): void => void (fix && view.state.doc === doc && applyFix(view, fix));
  return {
    from,
    to,
    message,
    severity: isError ? "error" : "warning",
    markClass: isUnused ? "is-unused" : undefined,
    renderMessage: () => element("span", {}, ...prose(message)),
    actions: fix ? [{ name: fix.title.replaceAll("`", ""), apply }] : [],
  };
}

function applyFix(view: EditorView, { range: [from, to], insert }: NonNullable<Finding["fix"]>): void {
  view.dispatch({ changes: { from, to, insert }, selection: { anchor: from + insert.length }, scrollIntoView: true });
  view.focus();
}

function fixOnThisLine(view: EditorView): boolean {
  const line = view.state.doc.lineAt(view.state.selection.main.head);
  forEachDiagnostic(view.state, (diagnostic, from, to) => {
    if (from <= line.to && to >= line.from) diagnostic.actions?.[0]?.apply(view, from, to);
  });
  return true;
}

/** After a word that is already whole, Enter begins a new line. */
function acceptUnlessTyped(view: EditorView): boolean {
  const [label, at] = [selectedCompletion(view.state)?.label, view.state.selection.main.head];
  return label !== undefined && view.state.sliceDoc(at - label.length, at) !== label && acceptCompletion(view);
}
