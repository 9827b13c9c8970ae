import { Scene, byId, grouped, make, readData } from "./scene.js";
// Spreads the heat map, and shows the state that is chosen in the graph.

/**
 * @typedef {object} Space
 * @property {import("./scene.js").Film} film
 * @property {{shown: string, about: string, depth: number, moves: [string, number, boolean][]}[]} nodes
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
    elements.forEach((element, node) => {
      element.classList.toggle("chosen", node === chosen);
      element.tabIndex = node === chosen ? 0 : -1;
    });
    for (const edge of byId("graph").querySelectorAll(`.edge.chosen, .of-${chosen}`)) {
      edge.classList.toggle("chosen", edge.classList.contains(`of-${chosen}`));
    }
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
  elements.forEach((element, node) => {
    element.addEventListener("click", () => choose(node, GLIDE_MS));
    element.addEventListener("keydown", (event) => {
      const next = neighbour(node, event.key);
      if (next === undefined) return;
      event.preventDefault();
      choose(next, GLIDE_MS);
      elements[next].focus();
    });
  });
  choose(0, 0);

  const view = byId("window");
  // The start is in the middle of its column.
  view.scrollTop = (view.scrollHeight - view.clientHeight) / 2;
  new ResizeObserver(() => {
    byId("more").hidden = view.scrollWidth <= view.clientWidth && view.scrollHeight <= view.clientHeight;
  }).observe(view);
}

/**
 * Where an arrow key leads: along a layer, or to the state that is as high in the next one.
 * @param {number} node
 * @param {string} key
 */
function neighbour(node, key) {
  const step = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] }[key];
  if (!step) return undefined;
  const [from, to] = [0, step[0]].map((further) =>
    [...nodes.keys()].filter((it) => nodes[it].depth === nodes[node].depth + further),
  );
  const place = from.indexOf(node) + step[1] + Math.trunc((to.length - from.length) / 2);
  return to[Math.max(0, Math.min(to.length - 1, place))] ?? node;
}

if (byId("heat")) setUpHeatMap();
if (byId("graph")) setUpGraph();
