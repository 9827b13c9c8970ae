// A game. Wend says what the moves are and where they lead; this keeps the list of those made.

import { button, element, fill } from "../dom.ts";
import { Engine, type Runtime, troubleOf } from "../engine.ts";
import { type GoTo, prose, terminal } from "../painted.ts";
import type { Advice, Choice, GameQuery, GameState, Standing, Subject } from "../protocol.ts";
import { Board } from "./board.ts";
import { keepProgress, takeProgress } from "./progress.ts";

const ARROWS = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"];
const DIRECTIONS = [["Up", "↑"], ["Down", "↓"], ["Left", "←"], ["Right", "→"]] as const;
/** More markup would hold up the page, and its squares could not be told apart. */
const MOST_MARKUP = 2 << 20;
/** On each side of the level in hand. */
const LEVELS_LISTED = 500;

export class Game {
  // A search for advice may take seconds, and a move must not wait for it.
  private readonly referee: Engine;
  private readonly adviser: Engine;
  private query: GameQuery = { project: {}, level: 0, moves: [] };
  private state: GameState | undefined;
  private advice: Promise<Advice | undefined> = Promise.resolve(undefined);
  /** Keys may come faster than answers, so each action waits for the one before. */
  private turn: Promise<void> = Promise.resolve();
  private levelCount = 0;
  private mover: string | undefined;

  private readonly board = new Board({
    choose: (choices) => this.choose(choices),
    steer: (direction) => this.steer(direction),
    onPick: () => this.listMoves(),
  });
  private readonly levels = element("select", { ariaLabel: "Level", oninput: () => this.openLevel(Number(this.levels.value)) });
  private readonly previous = button("Previous", () => this.openLevel(this.query.level - 1));
  private readonly next = button("Next level", () => this.openLevel(this.query.level + 1));
  private readonly levelBar = element("div", { className: "levels", hidden: true }, this.previous, this.levels, this.next);
  private readonly refusal = element("div");
  private readonly briefing = element("div", { className: "briefing" });
  private readonly variables = element("dl", { tabIndex: 0 });
  private readonly standing = element("p", { className: "verdict" });
  private readonly message = element("p", { className: "message" });
  private readonly undo = button("Undo", () => this.goBack(-1));
  private readonly restart = button("Restart", () => this.goBack(0));
  private readonly hint = button("Hint", () => this.giveHint());
  private readonly pad = element("div", { className: "pad" });
  private readonly moves = element("div", { className: "choices", role: "group", ariaLabel: "Legal moves" });
  private readonly refused = drawer("Refused moves, and why");
  private readonly asText = drawer("The state as text");
  private readonly made = drawer("Moves made");
  private readonly ending = drawer("What the end looks like");
  private readonly table = element(
    "div",
    { className: "table", hidden: true },
    this.briefing,
    this.board.svg,
    this.variables,
    element("div", { role: "status" }, this.standing, this.message),
    element("div", { className: "actions" }, this.undo, this.restart, this.hint, this.pad),
    this.moves,
    this.refused,
    this.asText,
    this.made,
    this.ending,
  );

  constructor(private readonly root: HTMLElement, runtime: Runtime, private readonly goTo?: GoTo) {
    [this.referee, this.adviser] = [new Engine(runtime), new Engine(runtime)];
    fill(root, this.levelBar, this.refusal, this.table).classList.add("game");
    const arrow = ([name, sign]: (typeof DIRECTIONS)[number], direction: number): HTMLElement =>
      Object.assign(button(sign, () => this.steer(direction)), { ariaLabel: name });
    fill(this.pad, ...DIRECTIONS.map(arrow));
    for (const [control, key] of [[this.undo, "U"], [this.restart, "R"], [this.hint, "H"], [this.next, "N"]] as const) {
      control.title = `Key: ${key}`;
      control.ariaKeyShortcuts = key;
    }
    document.addEventListener("keydown", (event) => this.obey(event));
    // A phone may discard a tab that is out of sight, with no further event.
    document.addEventListener("visibilitychange", () => document.hidden && this.state && keepProgress(this.query));
  }

  /** Where it stood before a reload, or else from the start of a level. */
  open(project: Subject, level = this.query.level): void {
    this.begin((this.state ? undefined : takeProgress(project)) ?? { project, level, moves: [] });
  }

  private begin(query: GameQuery): void {
    this.close();
    fill(this.refusal, element("p", { className: "hint" }, "Setting up…"));
    [this.query, this.state, this.table.hidden] = [query, undefined, true];
    this.inTurn(() => this.play(query.moves));
  }

  close(): void {
    this.referee.stop();
    this.adviser.stop();
  }

  private openLevel(level: number): void {
    if (level >= 0 && level < this.levelCount) this.begin({ ...this.query, level, moves: [] });
  }

  private inTurn(act: () => Promise<void> | void): void {
    this.turn = this.turn.then(act).catch((error: unknown) => {
      const trouble = troubleOf(error);
      if (trouble) fill(this.refusal, element("p", { className: "verdict limit", role: "alert" }, ...prose(trouble)));
    });
  }

  private obey(event: KeyboardEvent): void {
    const { target, key } = event;
    const isOurs = target === document.body || (target instanceof Node && this.root.contains(target));
    if (!isOurs || target === this.levels || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!this.root.checkVisibility()) return;
    const letters: Record<string, HTMLElement> = { u: this.undo, z: this.undo, backspace: this.undo, r: this.restart, h: this.hint, n: this.next };
    if (ARROWS.includes(key) && !this.pad.hidden) this.steer(ARROWS.indexOf(key));
    else if (Object.hasOwn(letters, key.toLowerCase())) letters[key.toLowerCase()]?.click();
    else return;
    event.preventDefault();
  }

  private async play(moves: number[], last?: Choice): Promise<void> {
    const state = await this.referee.ask("play", { ...this.query, moves });
    this.showLevels(state.levels);
    if ("mistakes" in state) return void fill(this.refusal, terminal(state.mistakes, this.goTo));
    fill(this.refusal);
    [this.query, this.state] = [{ ...this.query, moves: moves.slice(0, state.made.length) }, state];
    this.mover = last?.steering?.mover ?? this.mover;
    this.show(state, last);
    this.advice = state.hasAim ? this.seekAdvice(state) : Promise.resolve(undefined);
  }

  private async seekAdvice(state: GameState): Promise<Advice | undefined> {
    const advice = await this.adviser.supersede("advise", this.query).catch(troubleOf);
    if (state !== this.state || advice === undefined) return undefined;
    if (typeof advice === "string") return void this.showStanding(state, { tone: "limit", words: advice });
    if ("mistakes" in advice) return undefined;
    this.showStanding(state, advice.standing);
    return advice;
  }

  private make(choice: Choice): Promise<void> | void {
    if (choice.objection === null) return this.play([...this.query.moves, choice.place], choice);
    this.say(`${choice.label} is refused: ${choice.objection}.`);
  }

  /** The choices are of the state on the screen, and mean nothing in a later one. */
  private choose(choices: Choice[]): void {
    const [state, [only]] = [this.state, choices];
    if (only && choices.length === 1) return this.inTurn(() => (state === this.state ? this.make(only) : undefined));
    this.listMoves(choices);
    this.say("Several moves do that. Choose one below.");
  }

  /** The piece that is picked, or else the last to move, or else the first that can go that way. */
  private steer(direction: number): void {
    this.inTurn(() => {
      const all = this.state?.choices.filter((it) => it.steering) ?? [];
      if (all.length === 0) return;
      const thatWay = all.filter((it) => it.steering?.direction === direction);
      const held = this.board.held.flatMap((it) => it.steering?.mover ?? []);
      const movers = held.length > 0 ? held : all.map((it) => it.steering?.mover).filter((it) => it === this.mover);
      const choice = thatWay.find((it) => movers.length === 0 || movers.includes(it.steering?.mover));
      return choice ? this.make(choice) : this.say("There is no move that way.");
    });
  }

  /** As `slice` takes its end. */
  private goBack(end: number): void {
    this.inTurn(() => (this.query.moves.length > 0 ? this.play(this.query.moves.slice(0, end)) : undefined));
  }

  private giveHint(): void {
    this.inTurn(() => {
      const state = this.state;
      if (state?.hasAim) this.say("Looking for a hint…");
      void this.advice.then((advice) => {
        if (state !== this.state || !advice) return;
        const best = state?.choices.find((it) => it.place === advice.best);
        this.say(advice.hint);
        if (!best) return;
        this.board.point(best);
        this.listMoves(undefined, best);
      });
    });
  }

  private say(words: string): void {
    fill(this.message, ...prose(words));
  }

  private showLevels(titles: (string | null)[]): void {
    if (this.state) return;
    const level = Math.max(0, Math.min(this.query.level, titles.length - 1));
    const first = Math.max(0, level - LEVELS_LISTED);
    const option = (title: string | null, after: number): HTMLOptionElement => {
      const at = first + after;
      return new Option(`${at + 1} of ${titles.length}${title ? `: ${title.slice(0, 200)}` : ""}`, String(at), false, at === level);
    };
    [this.query.level, this.levelCount, this.levelBar.hidden] = [level, titles.length, titles.length < 2];
    fill(this.levels, ...titles.slice(first, level + LEVELS_LISTED).map(option));
    this.previous.ariaDisabled = String(level === 0);
    this.next.ariaDisabled = String(level === titles.length - 1);
  }

  private show(state: GameState, last?: Choice): void {
    const { position, choices, made } = state;
    const isTooLarge = JSON.stringify(position).length > MOST_MARKUP;
    const blank = { ...position, size: { x: 0, y: 0 }, backdrop: "", overlay: "", pieces: [], variables: [] };
    const shown = isTooLarge ? blank : position;
    this.table.hidden = false;
    this.briefing.innerHTML = state.briefing;
    this.variables.innerHTML = shown.variables.map(([name, value]) => `<dt>${name}</dt><dd>${value}</dd>`).join("");
    this.board.show(shown, choices.filter((it) => it.objection === null), last);
    this.showStanding(state, state.standing);
    this.say(state.trouble || (isTooLarge ? "The state is too large to draw." : ""));
    for (const control of [this.undo, this.restart]) control.ariaDisabled = String(made.length === 0);
    this.hint.hidden = !state.hasAim;
    this.pad.hidden = !choices.some((it) => it.steering);
    this.next.classList.toggle("primary", state.isSolved && this.next.ariaDisabled === "false");

    const refused = choices.filter((it) => it.objection !== null);
    const reason = (it: Choice): HTMLElement => element("li", {}, element("code", {}, it.label), " ", ...prose(it.objection ?? ""));
    fillDrawer(this.refused, refused.length > 0 && element("ul", { tabIndex: 0 }, ...refused.map(reason)));
    fillDrawer(this.asText, terminal(state.asText));
    fillDrawer(this.made, made.length > 0 && element("pre", {}, made.join(" ")));
    fillDrawer(this.ending, position.ending !== null && element("div", { innerHTML: position.ending }));
  }

  private showStanding({ made, effort, isSolved }: GameState, { tone, words }: Standing): void {
    const sofar = made.length > 0 && !isSolved && element("span", { className: "heading" }, `${effort}, the last ${made.at(-1)}`);
    fill(this.standing, sofar, ...prose(words)).className = `verdict ${tone}`;
  }

  private listMoves(among?: Choice[], hinted?: Choice): void {
    const legal = this.state?.choices.filter((it) => it.objection === null) ?? [];
    const hadFocus = this.moves.contains(document.activeElement);
    const held = new Set(this.board.held);
    const entry = (choice: Choice): HTMLElement => {
      const cost = choice.cost !== null && element("small", {}, ` cost ${choice.cost}`);
      const className = choice === hinted ? "primary" : held.has(choice) && held.size < legal.length ? "held" : "";
      return button(element("span", {}, choice.label, cost), () => this.choose([choice]), className);
    };
    fill(
      this.moves,
      ...(among ?? legal).map(entry),
      among && button("All moves", () => this.listMoves(), "place"),
      legal.length === 0 && "There is no legal move.",
      this.state?.isCutShort && "There are more moves than can be listed.",
    );
    const wanted = this.moves.querySelector<HTMLElement>(hinted ? ".primary" : "button");
    if (hinted || among || hadFocus) (wanted ?? this.undo).focus({ preventScroll: !among });
  }
}

function drawer(title: string): HTMLDetailsElement {
  return element("details", {}, element("summary", {}, title));
}

function fillDrawer(details: HTMLDetailsElement, content: HTMLElement | false): void {
  fill(details, details.firstElementChild, content).hidden = !content;
}
