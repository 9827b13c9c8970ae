// Wend's text for a terminal, with its colours, and with links to the lines that it names.

import Anser from "anser";
import { type Child, button, element } from "./dom.ts";

/** A browser takes seconds to lay out much more. */
const LONGEST = 200_000;
const PLACE = /\bline (\d+)\b(?! of )|\b(puzzle|data):(\d+)(?::\d+)?/g;

export type GoTo = (text: "puzzle" | "data", line: number) => void;

export function painted(text: string, goTo?: GoTo): DocumentFragment {
  const shown = text.length > LONGEST ? `${text.slice(0, LONGEST)}\n… and more, which is left out.` : text;
  const fragment = new DocumentFragment();
  for (const run of Anser.ansiToJson(shown.trimEnd(), { use_classes: true, remove_empty: true })) {
    const className = [run.fg ?? "", ...run.decorations].join(" ");
    fragment.append(element("span", { className }, ...linked(run.content, goTo)));
  }
  return fragment;
}

/** For text in columns. It can be scrolled with the keyboard. */
export function terminal(text: string, goTo?: GoTo): HTMLElement {
  return element("pre", { className: "terminal", tabIndex: 0 }, painted(text, goTo));
}

function linked(text: string, goTo?: GoTo): Child[] {
  if (!goTo) return [text];
  const parts: Child[] = [];
  let from = 0;
  for (const { 0: words, 1: line, 2: name, 3: lineOfName, index } of text.matchAll(PLACE)) {
    const go = (): void => goTo(name === "data" ? "data" : "puzzle", Number(line ?? lineOfName));
    parts.push(text.slice(from, index), button(words, go, "place"));
    from = index + words.length;
  }
  return [...parts, text.slice(from)];
}

/** A message, with what it has in backquotes set as code. */
export function prose(message: string): Child[] {
  return message.split("`").map((part, place) => (place % 2 ? element("code", {}, part) : part));
}
