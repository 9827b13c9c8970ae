// The picture of a game, in which a piece is picked and then where it goes.

import type { Choice, Point, Position } from "../protocol.ts";

const SVG = "http://www.w3.org/2000/svg";
const GLIDE_MS = 140;
/** In pixels of the screen. A pointer that travels less has only touched. */
const SHORTEST_SWIPE = 24;

interface Player {
  /** The moves that a gesture could mean. */
  choose(choices: Choice[]): void;
  steer(direction: number): void;
  onPick(): void;
}

export class Board {
  readonly svg = part("svg", { class: "scene", role: "group", "aria-label": "The board", tabindex: "0" });
  /** A place in the position's pieces. */
  private picked: number | undefined;
  private position: Position | undefined;
  private choices: Choice[] = [];
  private pieces: SVGGElement[] = [];
  private readonly targets = part("g", {});
  private readonly touches = new WeakMap<Element, () => void>();
  private pressed: PointerEvent | undefined;

  constructor(private readonly player: Player) {
    this.svg.onpointerdown = (event) => {
      this.pressed = event;
      const piece = this.pieces.findIndex((it) => it.contains(event.target as Node));
      if (piece >= 0 && this.movesOf(piece).length > 0) this.pick(piece);
    };
    this.svg.onpointerup = (event) => this.release(event);
    // A screen reader clicks with no pointer.
    this.svg.onclick = (event) => void (event.detail === 0 && this.touch(event.target));
    this.svg.onkeydown = (event) => {
      if ((event.key === "Enter" || event.key === " ") && this.touch(event.target)) event.preventDefault();
    };
  }

  /** The legal moves of the piece that is picked. */
  get held(): Choice[] {
    return this.picked === undefined ? [] : this.movesOf(this.picked);
  }

  /** `last` is the move that led here, whose piece stays picked. */
  show(position: Position, choices: Choice[], last?: Choice): void {
    const ends = last?.gestures.filter((it) => it.piece !== null && it.to) ?? [];
    const end = (ends.find((it) => it.piece === this.picked) ?? ends[0])?.to;
    [this.position, this.choices] = [position, choices];
    const { x, y } = position.size;
    this.svg.setAttribute("viewBox", `0 0 ${x} ${y}`);
    this.svg.style.maxWidth = `${Math.max(2.5 * x, 240)}px`;
    this.svg.style.display = x === 0 ? "none" : "";
    this.pieces = position.pieces.map((piece, index) => this.drawPiece(piece, index));
    const hadFocus = this.svg.contains(document.activeElement);
    const [below, above, all] = [layer(position.backdrop), layer(position.overlay), part("g", {})];
    above.style.pointerEvents = "none";
    for (const piece of this.pieces) all.append(piece);
    this.svg.replaceChildren(below, all, above, this.targets);
    if (hadFocus) this.svg.focus({ preventScroll: true });

    const stillHeld = position.pieces.findLastIndex((it, index) => end && isSame(it.at, end) && this.movesOf(index).length > 0);
    this.pick(this.walker() ?? (stillHeld >= 0 && last?.steering ? stillHeld : undefined));
  }

  /** Shows how a move is made. */
  point(choice: Choice): void {
    const pieces = choice.gestures.flatMap((it) => it.piece ?? []);
    this.pick(this.walker() ?? pieces.toSorted((a, b) => this.movesOf(a).length - this.movesOf(b).length)[0], choice);
  }

  private movesOf(piece: number | null): Choice[] {
    return this.choices.filter((choice) => choice.gestures.some((it) => it.piece === piece));
  }

  /** The piece that every move takes to a place of its own. It needs no picking. */
  private walker(): number | undefined {
    const isWalker = (piece: number): boolean => this.destinations(piece).length === this.choices.length;
    return this.choices[0]?.gestures.flatMap((it) => it.piece ?? []).findLast(isWalker);
  }

  private destinations(piece: number | null): { to: Point; choices: Choice[] }[] {
    const found = new Map<string, { to: Point; choices: Choice[] }>();
    for (const choice of this.choices) {
      for (const { to } of choice.gestures.filter((it) => it.piece === piece)) {
        if (!to) continue;
        const place = found.get(`${to.x} ${to.y}`) ?? { to, choices: [] };
        if (!place.choices.includes(choice)) place.choices.push(choice);
        found.set(`${to.x} ${to.y}`, place);
      }
    }
    return [...found.values()];
  }

  private drawPiece({ markup, at, from }: Position["pieces"][number], index: number): SVGGElement {
    const piece = layer(markup);
    piece.style.transform = translation(at);
    if (from && !isSame(from, at) && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      piece.animate({ transform: [translation(from), translation(at)] }, { duration: GLIDE_MS, easing: "ease-out" });
    }
    const moves = this.movesOf(index);
    if (moves.length === 0) return piece;
    this.offer(piece, `Piece ${piece.textContent}: ${labels(moves)}`, () => {
      this.pick(index);
      if (this.destinations(index).length <= 1) this.player.choose(moves);
    });
    piece.onfocus = () => this.pick(index);
    return piece;
  }

  private pick(piece: number | undefined, hinted?: Choice): void {
    this.picked = piece;
    this.pieces.forEach((it, index) => it.classList.toggle("moved", index === piece));
    const side = this.position?.square ?? 28;
    const target = (owner: number | null) => ({ to, choices }: { to: Point; choices: Choice[] }): SVGElement => {
      const kind = `${owner === null ? "square" : "goes"}${hinted && choices.includes(hinted) ? " hinted" : ""}`;
      const spot = part("g", { class: `destination ${kind}` });
      spot.style.transform = translation(owner === null ? to : this.leadingSquare(owner, to));
      const area = { x: `${-side / 2}`, y: `${-side / 2}`, width: `${side}`, height: `${side}`, rx: "6" };
      spot.append(part("rect", area), part("circle", { r: "6" }));
      this.offer(spot, labels(choices), () => this.player.choose(choices));
      // The arrow keys and the list of moves reach these, and Tab would have too many stops.
      spot.removeAttribute("tabindex");
      return spot;
    };
    const ofPiece = piece === undefined ? [] : this.destinations(piece).map(target(piece));
    this.targets.replaceChildren(...this.destinations(null).map(target(null)), ...ofPiece);
    this.player.onPick();
  }

  /** A long piece's places overlap, so each is marked by the square that gets there first. */
  private leadingSquare(piece: number, to: Point): Point {
    const [box, at] = [this.pieces[piece]?.getBBox(), this.position?.pieces[piece]?.at];
    if (!box || !at) return to;
    const side = this.position?.square ?? Infinity;
    const lead = (start: number, length: number, travel: number): number =>
      start + length / 2 + (Math.sign(travel) * Math.max(0, Math.round(length / side) - 1) * Math.min(side, length)) / 2;
    return { x: to.x + lead(box.x, box.width, to.x - at.x), y: to.y + lead(box.y, box.height, to.y - at.y) };
  }

  private offer(control: SVGElement, name: string, act: () => void): void {
    for (const [key, value] of Object.entries({ role: "button", tabindex: "0", "aria-label": name })) {
      control.setAttribute(key, value);
    }
    this.touches.set(control, act);
  }

  private touch(target: EventTarget | null): boolean {
    const control = target instanceof Element ? target.closest("[role=button]") : null;
    const act = control && this.touches.get(control);
    act?.();
    return Boolean(act);
  }

  private release({ clientX, clientY }: PointerEvent): void {
    const pressed = this.pressed;
    this.pressed = undefined;
    if (!pressed) return;
    const [across, down] = [clientX - pressed.clientX, clientY - pressed.clientY];
    const under = document.elementFromPoint(clientX, clientY);
    if (Math.hypot(across, down) < SHORTEST_SWIPE) return void this.touch(pressed.target);
    const isDragged = this.picked !== undefined && this.pieces[this.picked]?.contains(pressed.target as Node);
    if (isDragged && this.targets.contains(under)) return void this.touch(under);
    if (Math.abs(down) > Math.abs(across)) this.player.steer(down < 0 ? 0 : 1);
    else this.player.steer(across < 0 ? 2 : 3);
  }
}

function part<Tag extends keyof SVGElementTagNameMap>(tag: Tag, attributes: Record<string, string>): SVGElementTagNameMap[Tag] {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

function layer(markup: string): SVGGElement {
  return Object.assign(part("g", {}), { innerHTML: markup });
}

function translation({ x, y }: Point): string {
  return `translate(${x}px, ${y}px)`;
}

function isSame(a: Point, b: Point): boolean {
  return a.x === b.x && a.y === b.y;
}

function labels(choices: Choice[]): string {
  return choices.slice(0, 4).map((it) => it.label).join(", ") + (choices.length > 4 ? ", …" : "");
}
