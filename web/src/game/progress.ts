// Where a game stands, kept for as long as its tab, so that a reload does not undo it.

import type { GameQuery, Subject } from "../protocol.ts";
import { attempt } from "../store.ts";

const KEY = "wend-game";

export function keepProgress(query: GameQuery): void {
  attempt(() => sessionStorage.setItem(KEY, JSON.stringify(query)));
}

/** Only of this very project, since another has other moves. It is given once. */
export function takeProgress(project: Subject): GameQuery | undefined {
  return attempt(() => {
    const kept: GameQuery = JSON.parse(sessionStorage.getItem(KEY) ?? "");
    if (JSON.stringify(kept.project) !== JSON.stringify(project)) return undefined;
    sessionStorage.removeItem(KEY);
    return kept;
  });
}
