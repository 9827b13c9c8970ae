// What is asked of Wend and what it answers. `src/web` in the crate is the other side.

import type { Project } from "./project.ts";

/** In UTF-16 units. */
export type Range = [from: number, to: number];
export type Status = "done" | "no" | "limit" | "mistake";
/** A glance is a solve, or else an exploration, that gives up soon. */
export type Command = "glance" | "solve" | "good" | "explore" | "analyze" | "test";

/** With the limit on memory, which belongs to a device and so is in no link. */
export type Subject = Partial<Project> & { maxMegabytes?: number };

/** For each kind of query, its other fields and its answer. */
export interface Exchanges {
  read: [{ project: Subject }, Reading];
  check: [{ project: Subject }, Finding[]];
  hover: [{ project: Subject; at: number }, { range: Range; markdown: string } | null];
  complete: [{ project: Subject; at: number }, Completion[]];
  format: [{ project: Subject }, { text: string } | { mistakes: string }];
  decode: [{ name: string; bytes: Uint8Array; encoding: string }, string];
  run: [{ project: Subject; command: Command; stopped?: StoppedRun }, string];
  generate: [GenerateQuery, { pack: Pack | null; summary: string | null; remarks: string }];
  play: [GameQuery, GameState | Refusal];
  advise: [GameQuery, Advice | Refusal];
}

export type Kind = keyof Exchanges;
export type Query = { [K in Kind]: { kind: K } & Exchanges[K][0] }[Kind];

export interface Reading {
  title: string | null;
  highlights: [Range, string][];
  findings: Finding[];
  params: { name: string; domain: string | null; default: string }[];
  cases: string[];
  uses: string[];
}

export interface Finding {
  range: Range;
  isError: boolean;
  isUnused: boolean;
  code: string;
  message: string;
  fix: { title: string; range: Range; insert: string } | null;
}

export interface Completion {
  word: string;
  kind: string;
  detail: string | null;
  markdown: string | null;
}

/** Its texts are painted for a terminal. */
export interface Card {
  status: Status;
  verdict: string;
  reasons: string;
  steps: string;
  /** What `--print` prints. */
  value: string;
}

export interface Result {
  card: Card;
  heading: string | null;
  /** Its place in the data, if that holds several. */
  number: number | null;
  of: number;
}

/** Where a search for good solutions stood when its worker was ended. */
export interface StoppedRun {
  /** How many instances it had finished. */
  finished: number;
  /** The last that it sent. */
  best: string;
}

/** A lone instance's page, or why it has none, follows its result. */
export type Notice = { progress: string } | { best: string } | Result | { page: string } | { undrawn: string } | { pack: Pack };

export interface GenerateQuery {
  project: Subject;
  vary: string;
  condition: string;
  measure: string;
  minimizes: boolean;
  isMinimal: boolean;
  take: number | null;
  seed: number;
  budget: number | null;
}

export interface Pack {
  /** The collection, as data. */
  text: string;
  levels: { title: string; data: string }[];
}

export interface GameQuery {
  project: Subject;
  level: number;
  /** The `place` of each choice made. */
  moves: number[];
}

export interface Refusal {
  mistakes: string;
  levels: (string | null)[];
}

export interface GameState {
  /** Their titles. */
  levels: (string | null)[];
  /** HTML. */
  briefing: string;
  choices: Choice[];
  isCutShort: boolean;
  position: Position;
  /** The state as the terminal shows it. */
  asText: string;
  made: string[];
  effort: string;
  standing: Standing;
  trouble: string;
  hasAim: boolean;
  isSolved: boolean;
}

export interface Choice {
  place: number;
  label: string;
  cost: string | null;
  /** Why it is refused. */
  objection: string | null;
  /** Up, down, left and right are 0 to 3. */
  steering: { mover: string; direction: number } | null;
  /** A piece is taken to a place, or else one of the two is touched. */
  gestures: { piece: number | null; to: Point | null }[];
}

export interface Point {
  x: number;
  y: number;
}

/** Its texts are HTML or SVG, in which Wend has escaped the puzzle's own. */
export interface Position {
  size: Point;
  /** The side of a square, if this is a board. */
  square: number | null;
  backdrop: string;
  overlay: string;
  pieces: { markup: string; at: Point; from: Point | null }[];
  variables: [name: string, value: string][];
  ending: string | null;
}

export interface Standing {
  tone: Status | "";
  words: string;
}

export interface Advice {
  standing: Standing;
  hint: string;
  best: number | null;
}

/** What a worker sends back. After a crash it is of no further use. */
export type Reply =
  | { notice: Notice }
  | { answer: unknown; memoryBytes: number }
  | { refusal: string }
  | { crash: string };
