// How far a piece of work has got: a goal's task graph, or a ponder's tree.

import { byId, element, shape } from "./dom.js";

const GRID = { x: 56, y: 30, radius: 11 }; // px
const DIRECTIONS = { context: "Wider context", alternatives: "Alternatives", detail: "Detail" };
const STATUSES = { waiting: "Waiting", running: "Under way", done: "Done", failed: "Not done", cancelled: "Cancelled" };

export const prose = (className, text) =>
  Object.assign(element("span", `prose ${className}`, text ?? ""), { dir: "auto" });
export const facts = (...parts) => parts.filter(Boolean).join(" · ");
export const statusWords = (status) => STATUSES[status] ?? status;
const spent = (used = 0, most, unit) => most && `${used.toLocaleString()} of ${most.toLocaleString()} ${unit}`;

/** It stays as the user left it when it is drawn again. */
export function fold(id, open, summary, ...inside) {
  return Object.assign(element("details", "", summary, ...inside), { id, open: byId(id)?.open ?? open });
}

/** Each task stands to the right of all that it waits for. */
function taskGraph(tasks, needs) {
  let columns = tasks.map(() => 0);
  for (const _ of tasks) columns = needs.map((before) => Math.max(-1, ...before.map((i) => columns[i])) + 1);
  const spots = columns.map((column, i) => ({
    x: (column + 0.25) * GRID.x,
    y: (columns.slice(0, i).filter((other) => other === column).length + 0.5) * GRID.y,
  }));
  const link = (a, b) => {
    const bow = b.x - a.x > GRID.x ? GRID.y * 0.7 : 0; // around the tasks between them
    const bend = `${a.x + GRID.x / 2} ${a.y + bow} ${b.x - GRID.x / 2} ${b.y + bow}`;
    return shape("path", { d: `M${a.x} ${a.y}C${bend} ${b.x} ${b.y}` });
  };
  const dots = spots.map(({ x, y }, i) => {
    const circle = shape("circle", { cx: x, cy: y, r: GRID.radius });
    return shape("g", { "data-status": tasks[i].status }, circle, shape("text", { x, y }, i + 1));
  });
  const [width, height] = ["x", "y"].map((axis) => Math.max(...spots.map((spot) => spot[axis])) + GRID.y * 0.6);
  const links = needs.flatMap((before, i) => before.map((j) => link(spots[j], spots[i])));
  const viewBox = `0 0 ${width} ${height}`;
  return shape("svg", { class: "task-graph", width, viewBox, "aria-hidden": true }, ...links, ...dots);
}

function goal({ status: whole, state: { criteria = [], tasks: planned = [], steps, most_steps } }) {
  // A task in progress waits, or is stopped, with its goal.
  const tasks = planned.map((task) => (task.status === "running" ? { ...task, status: whole } : task));
  const needs = tasks.map(({ after = [] }) => tasks.flatMap(({ id }, i) => (after.includes(id) ? [i] : [])));
  const row = ({ text, tool, status, result }, i) => {
    const after = needs[i].length && `after ${needs[i].map((j) => j + 1).join(", ")}`;
    const about = facts(statusWords(status), tool, after);
    return element("li", "", prose("", text), prose("fine", about), prose("fine result", result));
  };
  return [
    spent(steps, most_steps, "steps"),
    prose("fine", criteria.length ? `Done when: ${criteria.join("; ")}` : ""),
    tasks.length > 1 ? taskGraph(tasks, needs) : "",
    element("ol", "tasks", ...tasks.map(row)),
  ];
}

function ponder({ id: work, state: { calls, most_calls, seconds, nodes = [] } }) {
  const branches = (from) => element("ol", "tree", ...nodes.filter(({ parent }) => parent === from).map(branch));
  const branch = ({ id, direction, text, summary }) => {
    const head = element("summary", "", element("span", "reason", DIRECTIONS[direction] ?? "Question"), prose("", text));
    const node = fold(`node-${work}-${id}`, false, head, prose("fine", summary || "Not summed up."));
    return element("li", "", node, branches(id));
  };
  const time = seconds && `${Math.round(seconds)}\u00a0s`;
  return [facts(spent(calls, most_calls, "steps"), time), branches(null)];
}

/** Its cost so far in words, and then its parts. */
export const progress = (work) => ({ goal, ponder })[work.kind]?.(work) ?? [];
