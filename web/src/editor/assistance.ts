// Colours, hover and completion. Wend works them out, and these only pass them to CodeMirror.

import { type CompletionContext, type CompletionResult, autocompletion } from "@codemirror/autocomplete";
import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, type Tooltip, hoverTooltip } from "@codemirror/view";
import type { Engine } from "../engine.ts";
import type { Reading, Subject } from "../protocol.ts";
import { markdown } from "./markdown.ts";

const WORD = /[\p{XID_Continue}]*$/u;

export const recolour = StateEffect.define<Reading["highlights"]>();

/** Until Wend has read a change, the old colours move with the text. */
const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, { changes, effects }) {
    const fresh = effects.find((it) => it.is(recolour))?.value as Reading["highlights"] | undefined;
    const marks = fresh?.map(([range, kind]) => Decoration.mark({ class: `is-${kind}` }).range(...range));
    return marks ? Decoration.set(marks) : old.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function assistance(engine: Engine, subjectOf: (state: EditorState) => Subject): Extension {
  async function hover({ state }: EditorView, at: number): Promise<Tooltip | null> {
    const found = await engine.supersede("hover", { project: subjectOf(state), at }).catch(() => null);
    if (!found) return null;
    return { pos: found.range[0], end: found.range[1], create: () => ({ dom: markdown(found.markdown) }) };
  }

  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    const word = context.matchBefore(WORD);
    if (!context.explicit && !word?.text && !context.matchBefore(/[^.]\.$/)) return null;
    if (/^\d/.test(word?.text ?? "")) return null;
    const query = { project: subjectOf(context.state), at: context.pos };
    const found = await engine.supersede("complete", query).catch(() => []);
    const options = found.map(({ word: label, detail, markdown: words }, place) => ({
      label,
      detail: detail === label ? undefined : (detail ?? undefined),
      info: words ? () => markdown(words) : undefined,
      boost: -place / found.length,
    }));
    return { from: word?.from ?? context.pos, options, validFor: /^\p{XID_Continue}*$/u };
  }

  return [colours, hoverTooltip(hover), autocompletion({ override: [complete], icons: false, defaultKeymap: false })];
}
