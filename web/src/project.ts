// A puzzle with its data and settings. Links, saved games and the browser's storage all hold one.

/** Of everything that holds a project. A change to `Project` that old ones do not fit needs a new one. */
export const FORMAT = 1;

/** A text that is blank is not given. */
export interface Project {
  puzzle: string;
  /** Those that the puzzle may `use`, by name. */
  files: Record<string, string>;
  data: string;
  counted: boolean;
  only: string;
  case: string;
  params: Record<string, string>;
  goal: string;
  print: string;
  maxSeconds: number | null;
  maxMoves: number | null;
}

export const BLANK: Project = {
  puzzle: "",
  files: {},
  data: "",
  counted: false,
  only: "",
  case: "",
  params: {},
  goal: "",
  print: "",
  maxSeconds: null,
  maxMoves: null,
};

/** Fills in what is left out, and refuses anything of the wrong type. */
export function projectOf(stored: unknown): Project {
  if (!isRecord(stored) || typeof stored.puzzle !== "string") throw new Error("it holds no puzzle");
  const fields = Object.entries(BLANK).map(([name, blank]): [string, unknown] => {
    const value = stored[name] ?? blank;
    if (!fits(value, blank)) throw new Error(`its “${name}” is of the wrong kind`);
    return [name, value];
  });
  return { ...BLANK, ...Object.fromEntries(fields) };
}

/** Without the fields that are blank. */
export function brief(project: Project): Partial<Project> {
  const blanks = new Map(Object.entries(BLANK).map(([name, blank]) => [name, JSON.stringify(blank)]));
  const given = Object.entries(project).filter(([name, value]) => JSON.stringify(value) !== blanks.get(name));
  return { puzzle: project.puzzle, ...Object.fromEntries(given) };
}

function fits(value: unknown, blank: unknown): boolean {
  if (blank === null) return value === null || (Number.isSafeInteger(value) && Number(value) >= 0);
  if (isRecord(blank)) return isRecord(value) && Object.values(value).every((it) => typeof it === "string");
  return typeof value === typeof blank;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
