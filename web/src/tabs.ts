// A row of tabs, each of which controls the panel that its `aria-controls` names.

import { byId } from "./dom.ts";

export class Tabs {
  private readonly tabs: HTMLElement[];

  constructor(list: HTMLElement, private readonly onShow: (panel: string) => void = () => {}) {
    this.tabs = [...list.querySelectorAll<HTMLElement>("[role=tab]")];
    this.tabs.forEach((tab, place) => {
      tab.onclick = () => this.show(panelOf(tab));
      tab.onkeydown = ({ key }) => {
        const step = key === "ArrowLeft" ? -1 : key === "ArrowRight" ? 1 : 0;
        const other = step !== 0 && this.tabs.at((place + step) % this.tabs.length);
        if (!other) return;
        other.focus();
        this.show(panelOf(other));
      };
    });
  }

  get shown(): string | undefined {
    return this.tabs.map(panelOf).find((it) => !byId(it).hidden);
  }

  show(panel: string): void {
    for (const tab of this.tabs) {
      const isShown = panelOf(tab) === panel;
      tab.ariaSelected = String(isShown);
      tab.tabIndex = isShown ? 0 : -1;
      byId(panelOf(tab)).hidden = !isShown;
    }
    this.onShow(panel);
  }
}

function panelOf(tab: HTMLElement): string {
  return tab.getAttribute("aria-controls") ?? "";
}
