// The README, the changelog and `docs/` as pages, in which each example opens in the editor.

import { readFileSync, readdirSync } from "node:fs";
import { basename, posix } from "node:path";
import Slugger from "github-slugger";
import { Marked, Renderer, type Token, type Tokens } from "marked";
import { fragmentOf } from "../src/link.ts";
import { BLANK, type Project } from "../src/project.ts";
import { ROOT } from "./paths.ts";
import { ask } from "./wend.ts";

const SOURCES = ["README.md", ...readdirSync(`${ROOT}docs`).filter((it) => it.endsWith(".md")).map((it) => `docs/${it}`), "CHANGELOG.md"];

/** By their names in the manual's folder. */
export async function manual(): Promise<Map<string, string>> {
  const table = read("README.md").matchAll(/^\| \[([^\]]+)\]\(([^)]+\.md)\)/gm);
  const contents = [["Overview", "README.md"], ...[...table].map((it) => it.slice(1))] as [string, string][];
  return new Map(await Promise.all(SOURCES.map(async (it) => [pageOf(it), await render(it, contents)] as const)));
}

function read(path: string): string {
  return readFileSync(ROOT + path, "utf8");
}

function pageOf(source: string): string {
  return source === "README.md" ? "index.html" : `${basename(source, ".md").toLowerCase()}.html`;
}

function escape(text: string): string {
  return text.replace(/[&<>"]/g, (it) => `&#${it.charCodeAt(0)};`);
}

/** Nothing, if the site does not have the file. */
function addressOf(href: string, source: string): string | undefined {
  if (/^(#|https?:)/.test(href)) return href;
  const [file = "", anchor] = href.split("#");
  const path = posix.join(posix.dirname(source), file);
  if (SOURCES.includes(path)) return pageOf(path) + (anchor ? `#${anchor}` : "");
  if (path.startsWith("docs/")) return basename(path);
  return /^puzzles\/.*\.puzzle$/.test(path) ? `../#example=${basename(path, ".puzzle")}` : undefined;
}

function coloured(puzzle: string): string {
  let [html, from] = ["", 0];
  for (const [[start, end], kind] of ask("read", { project: { puzzle } }).highlights) {
    html += `${escape(puzzle.slice(from, start))}<span class="is-${kind}">${escape(puzzle.slice(start, end))}</span>`;
    from = end;
  }
  return html + escape(puzzle.slice(from));
}

/** Each puzzle with the files that it uses, and the data that the page first gives it. */
function examples(blocks: Tokens.Code[]): Map<Token, Project> {
  const [found, saved] = [new Map<Token, Project>(), new Map<string, string>()];
  const latest = new Map<string, Project>();
  for (const block of blocks) {
    const [text, name] = [`${block.text}\n`, block.lang?.match(/file=(\S+)/)?.[1]];
    if (name) saved.set(name, text);
    if (block.lang?.startsWith("wend")) {
      const used = ask("read", { project: { puzzle: text } }).uses.filter((it) => saved.has(it));
      const project = { ...BLANK, puzzle: text, files: Object.fromEntries(used.map((it) => [it, saved.get(it) ?? ""])) };
      found.set(block, project);
      latest.set(name ?? "example.puzzle", project);
    }
    for (const [line, puzzle = "", data = ""] of block.text.matchAll(/^\$ wend \w+ (\S+) .*--input (\S+).*/gm)) {
      const project = latest.get(puzzle);
      if (project && !project.data) Object.assign(project, { data: saved.get(data) ?? "", counted: line.includes("--counted") });
    }
  }
  return found;
}

async function render(source: string, contents: [title: string, source: string][]): Promise<string> {
  const [marked, slugger, blocks] = [new Marked(), new Slugger(), [] as Tokens.Code[]];
  const tokens = marked.lexer(read(source));
  void marked.walkTokens(tokens, (it) => void (it.type === "code" && blocks.push(it as Tokens.Code)));
  const links = new Map<Token, string>();
  for (const [block, project] of examples(blocks)) links.set(block, await fragmentOf(project, false));

  const renderer = new Renderer();
  const inline = (parts: Token[]): string => renderer.parser.parseInline(parts);
  renderer.heading = ({ depth, text, tokens: parts }) => `<h${depth} id="${slugger.slug(text)}">${inline(parts)}</h${depth}>\n`;
  renderer.image = ({ href, text }) => `<img src="${addressOf(href, source)}" alt="${escape(text)}">`;
  renderer.table = (table) => `<div class="scroller" tabindex="0">${Renderer.prototype.table.call(renderer, table)}</div>`;
  renderer.link = ({ href, tokens: parts }) => {
    const address = addressOf(href, source);
    return address ? `<a href="${escape(address)}">${inline(parts)}</a>` : inline(parts);
  };
  renderer.code = (block) => {
    const link = links.get(block);
    const code = `<pre class="terminal" tabindex="0"><code>${link ? coloured(block.text) : escape(block.text)}</code></pre>\n`;
    return link ? `${code}<p class="open"><a class="button" href="../${escape(link)}">Open in the editor</a></p>\n` : code;
  };

  const entry = ([title, other]: [string, string]): string =>
    `<a href="${pageOf(other)}"${other === source ? ' aria-current="page"' : ""}>${escape(title)}</a>`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escape(contents.find(([, it]) => it === source)?.[0] ?? "Manual")} · Wend</title>
<link rel="icon" href="../icon.svg">
<link rel="stylesheet" href="../manual.css">
</head>
<body>
<header><a class="brand" href="index.html"><img src="../icon.svg" alt="">Wend</a>
<nav aria-label="Site"><a class="button primary" href="../">Playground</a></nav></header>
<div class="book"><nav aria-label="Manual">${contents.map(entry).join("")}</nav>
<main class="pane">${marked.parser(tokens, { ...marked.defaults, renderer })}</main></div>
</body>
</html>
`;
}
