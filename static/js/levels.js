// A figure from 0 to 1 that changes: its name, a line of its past, and where it is now.

import { element, shape } from "./dom.js";
import { figure } from "./why.js";

/** `values` are oldest first, and end with the present one. */
export function levelRow(name, values) {
  const line = values.length > 1 ? values : [values[0], values[0]];
  const points = line.map((value, i) => [i / (line.length - 1), 1 - value]).join(" ");
  const label = `ranged from ${figure(Math.min(...values))} to ${figure(Math.max(...values))}`;
  const box = { class: "trace", viewBox: "0 0 1 1", preserveAspectRatio: "none", role: "img", "aria-label": label };
  const trace = shape("svg", box, shape("polygon", { points: `0,1 ${points} 1,1` }), shape("polyline", { points }));
  return element("li", "", element("span", "", name), trace, element("span", "", `${figure(values.at(-1))}%`));
}
