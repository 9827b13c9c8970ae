// A text in CodeMirror, with what the puzzle and its data have in common.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";

export class TextEditor {
  readonly view: EditorView;
  private readonly extensions: Extension;

  constructor(parent: HTMLElement, name: string, onChange: () => void, extra: Extension = []) {
    this.extensions = [
      extra,
      lineNumbers(),
      highlightSpecialChars(),
      highlightActiveLine(),
      history(),
      keymap.of([...defaultKeymap.filter((it) => it.key !== "Mod-Enter"), ...historyKeymap, ...searchKeymap]),
      EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0" }),
      EditorView.updateListener.of((update) => update.docChanged && onChange()),
      // The page reads dropped files, as the command would.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
    ];
    this.view = new EditorView({ parent, extensions: this.extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** This is no change, and cannot be undone. */
  load(doc: string): void {
    this.view.setState(EditorState.create({ doc, extensions: this.extensions }));
  }

  replace(insert: string): void {
    const { doc, selection } = this.view.state;
    const line = doc.lineAt(selection.main.head).number;
    const changes = this.view.state.changes({ from: 0, to: doc.length, insert });
    const after = changes.apply(doc);
    this.view.dispatch({ changes, selection: { anchor: after.line(Math.min(line, after.lines)).from } });
  }

  select(from: number, to: number): void {
    this.view.dispatch({ selection: { anchor: from, head: to }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    this.view.focus();
  }

  selectLine(number: number): void {
    const doc = this.view.state.doc;
    const line = doc.line(Math.max(1, Math.min(number, doc.lines)));
    this.select(line.from, line.to);
  }
}
