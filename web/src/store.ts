// The user's own projects, each under a key of its own in the browser's storage.

import { FORMAT, type Project, brief, projectOf } from "./project.ts";

const PREFIX = "wend-project:";

export interface Saved {
  id: string;
  title: string;
  /** In milliseconds since 1970. */
  savedAt: number;
  project: Project;
}

export class Store {
  /** Those that the storage had no room for, which last only as long as the page. */
  readonly unsaved = new Map<string, Saved>();
  /** What each key held when this page last looked. */
  private readonly seen = new Map<string, string | null>();

  /** The latest first. */
  all(): Saved[] {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const ids = keys.filter((it) => it.startsWith(PREFIX)).map((it) => it.slice(PREFIX.length));
    const found = [...new Set([...ids, ...this.unsaved.keys()])].flatMap((id) => this.peek(id) ?? []);
    return found.toSorted((a, b) => b.savedAt - a.savedAt);
  }

  open(id: string): Saved | undefined {
    this.seen.set(id, read(id));
    return this.peek(id);
  }

  /** Gives the id, which is a new one if there was none or another tab has changed that project. */
  save(wanted: string | undefined, title: string, project: Project): string {
    const isOurs = wanted !== undefined && read(wanted) === (this.seen.get(wanted) ?? null);
    const id = isOurs ? wanted : Math.random().toString(36).slice(2, 12);
    const savedAt = Date.now();
    const stored = JSON.stringify({ format: FORMAT, title, savedAt, project: brief(project) });
    try {
      localStorage.setItem(PREFIX + id, stored);
      this.seen.set(id, stored);
      this.unsaved.delete(id);
    } catch {
      this.unsaved.set(id, { id, title, savedAt, project });
    }
    return id;
  }

  titleOf(id: string): string | undefined {
    return this.peek(id)?.title;
  }

  remove(id: string): void {
    this.unsaved.delete(id);
    attempt(() => localStorage.removeItem(PREFIX + id));
  }

  /** One in a later format is left alone. */
  private peek(id: string): Saved | undefined {
    const parse = (): Saved | undefined => {
      const { format, title, savedAt, project } = JSON.parse(read(id) ?? "");
      return format === FORMAT ? { id, title: String(title), savedAt, project: projectOf(project) } : undefined;
    };
    return this.unsaved.get(id) ?? attempt(parse);
  }
}

function read(id: string): string | null {
  return attempt(() => localStorage.getItem(PREFIX + id)) ?? null;
}

/** A browser may forbid storage altogether. */
export function attempt<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}
