// The graph of linked memories, and the same as a list.

import { arrange, brief, byId, element, patch, shape } from "./dom.js";
import { cardSet } from "./memory-card.js";

const LINKS = { inferred_from: "Learned from", superseded_by: "Replaced by", close_to: "Close in meaning to" };
const ROUNDS = 250; // of the layout; 45 memories have settled by then
const MARGIN = 32; // px
const MOST_STRETCH = 1.6; // to fill the frame, without sending two memories to its corners
const LABEL = { characters: 24, character: 6.2, height: 15 }; // the last two in px

const svg = byId("graph");
const cards = cardSet();
let graph = { memories: [], links: [] };
let chosen = null;

/** Near points repel, links pull, and all drift to the middle. No chance, so the picture is the same each time. */
function layOut(width, height) {
  const room = Math.min(150, 0.8 * Math.sqrt((width * height) / graph.memories.length));
  const start = (i) => ({ x: width / 2 + 9 * i * Math.cos(2.4 * i), y: height / 2 + 5 * i * Math.sin(2.4 * i) });
  const points = new Map(graph.memories.map(({ id }, i) => [id, start(i)]));
  const part = (a, b, push) => {
    const distance = Math.hypot(a.x - b.x, a.y - b.y) || 1;
    const [dx, dy] = [a.x - b.x, a.y - b.y].map((d) => (d / distance) * push(distance));
    [a.x, a.y, b.x, b.y] = [a.x + dx, a.y + dy, b.x - dx, b.y - dy];
  };
  for (let round = 0; round < ROUNDS; round++) {
    const heat = 1 - round / ROUNDS;
    const reach = room * 1.3 * Math.min(1, (2 * round) / ROUNDS); // at first they pass through each other
    for (const { start, end } of graph.links)
      part(points.get(start), points.get(end), (d) => 0.3 * heat * (0.7 * reach - d));
    for (const a of points.values()) {
      for (const b of points.values()) if (a !== b) part(a, b, (d) => 0.04 * heat * Math.max(0, reach - d));
      a.x += 0.004 * heat * (width / 2 - a.x);
      a.y += 0.004 * heat * (height / 2 - a.y);
    }
  }
  for (const [axis, size] of Object.entries({ x: width, y: height })) {
    const values = [...points.values()].map((point) => point[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const stretch = Math.min(MOST_STRETCH, (size - 2 * MARGIN) / (most - least));
    for (const point of points.values()) point[axis] = size / 2 + stretch * (point[axis] - (least + most) / 2);
  }
  return points;
}

function drawLink({ kind }, from, to) {
  const turn = `translate(${to.x} ${to.y}) rotate(${(Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI})`;
  const head = kind === "close_to" ? [] : [shape("path", { d: "M-10 0l-7 3.5v-7z", transform: turn })];
  return shape("g", { class: kind }, shape("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y }), ...head);
}

function draw() {
  const { width, height } = svg.getBoundingClientRect();
  if (!width) return svg.replaceChildren();
  const points = layOut(width, height);
  const taken = [...points.values()].map(({ x, y }) => ({ x, y, half: 6 }));
  const nodes = graph.memories.map(({ id, text, trust, superseded }) => {
    const { x, y } = points.get(id);
    const label = brief(text, LABEL.characters);
    const half = (label.length * LABEL.character) / 2;
    // A label goes below or above its dot, or is left out if it would cover something.
    const spot = [y + 18, y - 18]
      .map((y) => ({ x: Math.min(Math.max(x, half), width - half), y, half }))
      .find((a) => taken.every((b) => Math.abs(a.y - b.y) > LABEL.height || Math.abs(a.x - b.x) > half + b.half));
    if (spot) taken.push(spot);
    const node = shape(
      "g",
      { class: `node ${trust} ${superseded ? "old" : ""} ${id === chosen ? "picked" : ""}`, "data-id": id },
      shape("title", {}, brief(text, 200)),
      shape("circle", { class: "halo", cx: x, cy: y, r: 14 }),
      shape("circle", { cx: x, cy: y, r: 6 }),
      ...(spot ? [shape("text", { x: spot.x, y: spot.y }, label)] : []),
    );
    node.onclick = () => choose(id).scrollIntoView({ block: "nearest" });
    return node;
  });
  svg.replaceChildren(
    ...graph.links.map((link) => drawLink(link, points.get(link.start), points.get(link.end))),
    ...nodes,
  );
}

function choose(id) {
  chosen = id;
  for (const node of svg.querySelectorAll(".node")) node.classList.toggle("picked", node.dataset.id === `${id}`);
  const found = graph.memories.filter((memory) => memory.id === id);
  arrange(byId("chosen"), cards.show(found));
  return byId("chosen");
}

function listRow({ id, text }) {
  const button = Object.assign(element("button", "", brief(text, 120)), { dir: "auto" });
  button.onclick = () => choose(id).focus();
  const textOf = (end) => brief(graph.memories.find((memory) => memory.id === end).text, 80);
  const links = graph.links
    .filter(({ start, kind, end }) => start === id || (kind === "close_to" && end === id))
    .map(({ start, kind, end }) => element("p", "fine", `${LINKS[kind]} “${textOf(start === id ? end : start)}”`));
  return Object.assign(element("li", "", button, ...links), { id: `linked-${id}` });
}

export function showGraph(latest) {
  graph = latest;
  byId("links").hidden = !graph.memories.length;
  svg.setAttribute("height", Math.min(400, 130 + 10 * graph.memories.length));
  patch(byId("graph-list"), graph.memories.map(listRow));
  draw();
  choose(chosen);
}

new ResizeObserver(draw).observe(svg);
