// A page that `--html` writes, in a frame that can reach nothing and is as tall as its content.

import { element } from "./dom.ts";

/** Laying out a larger one would hold up the whole playground. */
export const MOST_PAGE_BYTES = 4 << 20;
const TALLEST = 4000;

// The card around the frame gives the title, the verdict and the reasons. No height may follow the frame's own.
const FITTING = `<style>
html { overflow: hidden; }
body { padding: 2px; background: var(--card); }
h1, #summary, section:has(#reasons) { display: none; }
.player #scene, #heat { max-height: 330px; }
#variables, #variables:only-child { max-height: 220px; }
.explorer .scroller { max-height: 480px; }
@media (min-width: 560px) { .player:not(.still) { grid-template-columns: minmax(0, 1fr) 210px; gap: 10px; } #moves { min-height: 150px; } }
</style><script>
new ResizeObserver(() => parent.postMessage(document.body.offsetHeight, "*")).observe(document.body);
</script>`;

addEventListener("message", ({ source, data }) => {
  const frame = [...document.querySelectorAll("iframe")].find((it) => it.contentWindow === source);
  if (frame && typeof data === "number" && data > 0) frame.style.height = `${Math.min(data, TALLEST)}px`;
});

export function pageFrame(page: string, title: string): HTMLIFrameElement {
  const frame = element("iframe", { title, srcdoc: page + FITTING });
  frame.sandbox.add("allow-scripts");
  return frame;
}
