// The Markdown of a hover. It may quote the puzzle, so it is never read as HTML.

import { Lexer, type MarkedToken, type Token } from "marked";
import { type Child, element } from "../dom.ts";

export function markdown(text: string): HTMLElement {
  return element("div", { className: "explanation" }, ...Lexer.lex(text).map(render));
}

function render(any: Token): Child {
  const token = any as MarkedToken;
  switch (token.type) {
    case "space":
      return null;
    case "code":
      return element("pre", {}, token.text);
    case "codespan":
      return element("code", {}, token.text);
    case "paragraph":
      return element("p", {}, ...token.tokens.map(render));
    case "strong":
      return element("strong", {}, ...token.tokens.map(render));
    case "escape":
      return token.text;
    default:
      return token.raw;
  }
}
