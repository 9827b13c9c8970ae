import { Scene, byId, grouped, make, readData } from "./scene.js";
// Spreads the heat map, and shows the state that is chosen in the graph.

/**
 * @typedef {object} Space
 * @property {import("./scene.js").Film} film
 * @property {{shown: string, about: string, moves: [string, number, boolean][]}[]} nodes
 */

const SPREAD_MS = 5000;
const GLIDE_MS = 280;

/** @type {Space} */
const { film, nodes } = readData();

function setUpHeatMap() {
  const radius = /** @type {HTMLInputElement} */ (byId("radius"));
  const rings = /** @type {NodeListOf<SVGElement>} */ (byId("heat").querySelectorAll(".ring"));
  const farthest = Number(radius.max);
  /** @type {number | undefined} */
  let timer;

  /** @param {number} moves */
  const show = (moves) => {
    radius.value = String(moves);
    for (const ring of rings) ring.classList.toggle("beyond", Number(ring.dataset.distance) > moves);
    byId("within").textContent = `within ${grouped(moves)} ${moves === 1 ? "move" : "moves"}`;
  };
  const stop = () => {
    clearInterval(timer);
    timer = undefined;
    byId("spread").textContent = "Play";
  };
  const start = () => {
    const stride = Math.ceil(farthest / 100);
    if (radius.valueAsNumber === farthest) show(0);
    byId("spread").textContent = "Pause";
    timer = setInterval(() => {
      show(Math.min(farthest, radius.valueAsNumber + stride));
      if (radius.valueAsNumber === farthest) stop();
    }, Math.min(500, (SPREAD_MS * stride) / Math.max(1, farthest)));
  };
  byId("spread").onclick = () => (timer === undefined ? start() : stop());
  radius.oninput = () => {
    stop();
    show(radius.valueAsNumber);
  };
  show(farthest);
}

function setUpGraph() {
  const scene = new Scene(film);
  const elements = /** @type {NodeListOf<SVGElement>} */ (byId("graph").querySelectorAll(".node"));

  /**
   * @param {number} chosen
   * @param {number} glide
   */
  const choose = (chosen, glide) => {
    const { shown, about, moves } = nodes[chosen];
    const hadFocus = byId("exits").contains(document.activeElement);
    elements.forEach((element, node) => element.classList.toggle("chosen", node === chosen));
    scene.show(chosen, glide, false);
    byId("shown").textContent = shown;
    byId("about").textContent = about;
    const exits = moves.map(([label, to, isOptimal]) => {
      const button = make("button", isOptimal ? "optimal" : "", label);
      button.onclick = () => choose(to, GLIDE_MS);
      return button;
    });
    byId("exits").replaceChildren(...exits);
    if (hadFocus) exits[0]?.focus();
  };
  elements.forEach((element, node) => element.addEventListener("click", () => choose(node, GLIDE_MS)));
  choose(0, 0);
}

if (byId("heat")) setUpHeatMap();
if (byId("graph")) setUpGraph();
