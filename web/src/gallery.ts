// The dialog of examples, and of the user's own puzzles.

import { button, byId, element, fill } from "./dom.ts";
import type { Saved, Store } from "./store.ts";

export interface Example {
  name: string;
  kind: string;
  title: string;
  /** SVG of its start. */
  picture: string;
}

export async function exampleText(name: string): Promise<string> {
  const response = await fetch(`puzzles/${encodeURIComponent(name)}.puzzle`);
  if (!response.ok) throw new Error(`There is no example called “${name}”.`);
  return response.text();
}

export async function showGallery(store: Store, onRemoved: (id: string) => void): Promise<void> {
  const dialog = byId<HTMLDialogElement>("gallery");
  const own = ({ id, title, savedAt }: Saved): HTMLElement => {
    const when = new Date(savedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const remove = button("Delete", () => {
      if (!confirm(`Delete “${title}”? This cannot be undone.`)) return;
      store.remove(id);
      onRemoved(id);
      listOwn();
    });
    remove.ariaLabel = `Delete ${title}, saved ${when}`;
    return element("li", {}, element("a", { href: `#mine=${id}` }, title), element("small", {}, when), remove);
  };
  const listOwn = (): void => {
    const all = store.all();
    byId("own").hidden = all.length === 0;
    fill(byId("own-list"), ...all.map(own));
  };
  listOwn();
  dialog.onclick = ({ target }) => void (target instanceof Element && target.closest("a") && dialog.close());
  dialog.showModal();
  if (byId("examples").hasChildNodes()) return;
  const examples: Example[] = await (await fetch("gallery.json")).json();
  const tile = ({ name, title, picture }: Example): HTMLElement => {
    const figure = element("span", { className: "picture", innerHTML: picture, ariaHidden: "true" });
    return element("li", {}, element("a", { href: `#example=${name}` }, figure, title));
  };
  const shelves = [...Map.groupBy(examples, (it) => it.kind)];
  fill(byId("examples"), ...shelves.flatMap(([kind, those]) => [element("h3", {}, kind), element("ul", {}, ...those.map(tile))]));
}
