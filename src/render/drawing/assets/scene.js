// Shows the frames of a film. A page holds this script and then its own, as one module.

/**
 * @typedef {object} Film
 * @property {string[]} sprites SVG, in which the puzzle's texts are escaped.
 * @property {number[][]} tracks A sprite, 1 if it is on top, the end or -1, then frame, x and y for each stop.
 * @property {[number, number][]} route
 */

const FIRST_STOP = 3;
const STOP_LENGTH = 3;

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

export function readData() {
  return JSON.parse(byId("data").textContent ?? "");
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {string} text
 */
export function make(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/** @param {number} count */
export function grouped(count) {
  return count.toLocaleString("en");
}

/**
 * The last of so many entries that has begun by a frame, or -1.
 * @param {number} count
 * @param {(entry: number) => number} beginning
 * @param {number} frame
 */
export function latest(count, beginning, frame) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (beginning(middle) <= frame) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export class Scene {
  /** @param {Film} film */
  constructor(film) {
    this.film = film;
    this.points = film.route.map((point) => point.join());
    /** @type {Map<number[], SVGGElement>} */
    this.onScreen = new Map();
  }

  /**
   * @param {number} frame
   * @param {number} glide How long pieces take to get there, in milliseconds.
   * @param {boolean} marksMoved
   */
  show(frame, glide, marksMoved) {
    if (!byId("scene")) return;
    byId("scene").style.setProperty("--glide", `${glide}ms`);
    byId("route").setAttribute("points", this.points.slice(0, frame + 1).join(" "));
    for (const track of this.film.tracks) {
      const stops = (track.length - FIRST_STOP) / STOP_LENGTH;
      const stop = latest(stops, (entry) => track[FIRST_STOP + entry * STOP_LENGTH], frame);
      const end = track[2];
      if (stop < 0 || (end >= 0 && end <= frame)) {
        this.remove(track, glide);
        continue;
      }
      const at = FIRST_STOP + stop * STOP_LENGTH;
      const element = this.onScreen.get(track) ?? this.add(track, glide);
      element.style.transform = `translate(${track[at + 1]}px, ${track[at + 2]}px)`;
      element.classList.toggle("moved", marksMoved && track[at] === frame);
    }
  }

  /**
   * @param {number[]} track
   * @param {number} glide
   */
  add(track, glide) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", "g");
    element.innerHTML = this.film.sprites[track[0]];
    element.classList.toggle("fresh", glide > 0);
    byId(track[1] ? "top" : "low").append(element);
    this.onScreen.set(track, element);
    return element;
  }

  /**
   * @param {number[]} track
   * @param {number} glide
   */
  remove(track, glide) {
    const element = this.onScreen.get(track);
    if (!element) return;
    this.onScreen.delete(track);
    if (glide === 0) return element.remove();
    element.classList.add("gone");
    setTimeout(() => element.remove(), glide);
  }
}
