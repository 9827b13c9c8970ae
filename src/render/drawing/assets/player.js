import { Scene, byId, grouped, latest, make, readData } from "./scene.js";
// Plays a solution.

/**
 * @typedef {object} Solution
 * @property {import("./scene.js").Film} film
 * @property {string[]} labels
 * @property {string[] | null} costs
 * @property {[number, string][][]} rows For each variable, the steps at which it changes, with its HTML.
 */

const STEP_MS = 600;
const GLIDE_MS = 280;
const SHORTEST_TICK_MS = 30;
const ADDRESS_MS = 150;
const ROW_HEIGHT = 34;

/** @type {Solution} */
const { film, labels, costs, rows } = readData();
const last = labels.length;
const scene = new Scene(film);
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const list = byId("moves");

let step = 0;
/** @type {number | undefined} */
let timer;
/** @type {number | undefined} */
let addressTimer;
/** @type {Map<number, HTMLElement>} */
const rowsInView = new Map();

/** @param {number} at */
function labelOf(at) {
  return at === 0 ? "start" : labels[at - 1];
}

/**
 * @param {number} wanted
 * @param {number} glide
 */
function show(wanted, glide) {
  step = Math.max(0, Math.min(last, wanted));
  scene.show(step, glide, step > 0);
  showVariables();
  slider.value = String(step);
  byId("count").textContent = `${grouped(step)} / ${grouped(last)}`;
  byId("caption").textContent = step === 0 ? "start" : `${grouped(step)}. ${labelOf(step)}`;
  for (const id of ["first", "back"]) byId(id).ariaDisabled = String(step === 0);
  for (const id of ["next", "last"]) byId(id).ariaDisabled = String(step === last);
  const top = step * ROW_HEIGHT;
  list.scrollTop = Math.min(top - ROW_HEIGHT, Math.max(list.scrollTop, top + 3 * ROW_HEIGHT - list.clientHeight));
  showList();
  // Browsers limit how often the address may change.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(showAddress, ADDRESS_MS);
}

// A link may end in a step, as in `#12`.
function stepInAddress() {
  return Number.parseInt(location.hash.slice(1), 10) || 0;
}

function showAddress() {
  // A page in a frame may have no address.
  if (stepInAddress() !== step && location.protocol !== "about:") history.replaceState(null, "", `#${step}`);
}

function showVariables() {
  byId("variables").querySelectorAll("dd").forEach((cell, row) => {
    const changes = rows[row];
    const [since, html] = changes[latest(changes.length, (entry) => changes[entry][0], step)] ?? [0, ""];
    cell.innerHTML = html;
    cell.classList.toggle("changed", since === step);
  });
}

// Only the rows in view exist, so that a long list costs no more than a short one. One that stays
// in view is kept, since a click on a row that is replaced would be lost.
function showList() {
  const first = Math.max(0, Math.floor(list.scrollTop / ROW_HEIGHT) - 2);
  const count = Math.min(last + 1 - first, Math.ceil(list.clientHeight / ROW_HEIGHT) + 5);
  for (const [at, row] of rowsInView) {
    if (at >= first && at < first + count) continue;
    row.remove();
    rowsInView.delete(at);
  }
  for (let at = first + count - 1; at >= first; at--) {
    const row = rowsInView.get(at) ?? byId("rows").insertBefore(listRow(at), rowsInView.get(at + 1) ?? null);
    rowsInView.set(at, row);
    row.ariaCurrent = at === step ? "step" : null;
  }
}

/** @param {number} at */
function listRow(at) {
  const row = make("button", "", "");
  row.append(make("span", "number", at === 0 ? "" : String(at)), make("span", "label", labelOf(at)));
  if (costs && at > 0) row.append(make("span", "cost", `cost ${costs[at - 1]}`));
  row.style.top = `${at * ROW_HEIGHT}px`;
  row.tabIndex = -1;
  row.onclick = () => go(at);
  return row;
}

/** @param {number} wanted */
function go(wanted) {
  setPlaying(false);
  show(wanted, Math.abs(wanted - step) === 1 ? GLIDE_MS : 0);
}

/** @param {boolean} isPlaying */
function setPlaying(isPlaying) {
  clearTimeout(timer);
  timer = undefined;
  byId("play").classList.toggle("playing", isPlaying);
  byId("play").ariaLabel = isPlaying ? "Pause" : "Play";
  byId("caption").ariaLive = isPlaying ? "off" : "polite";
}

function tick() {
  const pause = STEP_MS / Number(speed.value);
  const stride = Math.ceil(SHORTEST_TICK_MS / pause);
  show(step + stride, stride === 1 ? Math.min(GLIDE_MS, pause) : 0);
  if (step === last) setPlaying(false);
  else timer = setTimeout(tick, pause * stride);
}

function togglePlaying() {
  const wasPlaying = timer !== undefined;
  setPlaying(!wasPlaying);
  if (wasPlaying) return;
  if (step < last) return tick();
  show(0, 0);
  timer = setTimeout(tick, STEP_MS);
}

const jump = Math.max(5, Math.round(last / 20));
/** @type {Record<string, () => void>} */
const keys = {
  ArrowLeft: () => go(step - 1),
  ArrowRight: () => go(step + 1),
  PageUp: () => go(step - jump),
  PageDown: () => go(step + jump),
  Home: () => go(0),
  End: () => go(last),
  " ": togglePlaying,
};

document.addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
  const isTheBrowsers = event.altKey || event.ctrlKey || event.metaKey || event.target === speed;
  if (pressesButton || isTheBrowsers || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});
byId("first").onclick = keys.Home;
byId("back").onclick = keys.ArrowLeft;
byId("play").onclick = togglePlaying;
byId("next").onclick = keys.ArrowRight;
byId("last").onclick = keys.End;
slider.oninput = () => go(slider.valueAsNumber);
list.onscroll = showList;
list.onpointerdown = () => setPlaying(false);
// A click leaves the focus where it was, so that Space still plays.
document.addEventListener("mousedown", (event) => {
  if (event.target instanceof Element && event.target.closest("button")) event.preventDefault();
});
window.onhashchange = () => go(stepInAddress());
window.onresize = showList;

slider.max = String(last);
speed.value = last > 2000 ? "100" : last > 300 ? "10" : last > 50 ? "3" : "1";
byId("count").style.minWidth = `${2 * grouped(last).length + 2}ch`;
byId("rows").style.height = `${(last + 1) * ROW_HEIGHT + 6}px`;
list.style.setProperty("--digits", `${String(last).length}ch`);
show(stepInAddress(), 0);
