// The life over time: a band of states, with urges taken above it and urges passed over below.

import { byId, element, patch, shape } from "./dom.js";
import { moment } from "./entries.js";
import { when } from "./owner.js";
import { REASONS } from "./why.js";

const STATES = { awake: "Awake", dream: "Dreaming", rest: "Resting", closed: "Closed" };
const MOST_LISTED = 300;

function lasting(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) return `${Math.ceil(seconds)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const sort = ({ taken }) => (taken ? "taken" : "passed");
const ofSpan = ({ state, from, to }) => `${STATES[state] ?? state} for ${lasting(to - from)}`;
const ofUrge = ({ taken, reason, text, why }) =>
  `${taken ? "Chose to speak" : "Held back"}: ${[REASONS[reason] ?? reason, text, why].filter(Boolean).join(" · ")}`;

export function showTimeline({ from, to, spans, urges, energy }) {
  const share = (seconds) => `${(100 * seconds) / Math.max(to - from, 1)}%`;
  const title = (time, text) => shape("title", {}, `${moment(1000 * time)} · ${text}`);
  const band = (span) =>
    shape(
      "rect",
      { class: span.state, x: share(span.from - from), width: share(span.to - span.from), y: 22, height: 28 },
      title(span.from, ofSpan(span)),
    );
  const mark = (urge) =>
    shape("circle", { class: sort(urge), cx: share(urge.at - from), cy: urge.taken ? 10 : 62, r: 4.5 }, title(urge.at, ofUrge(urge)));
  const dreamsLast = spans.toSorted((a, b) => (a.state === "dream") - (b.state === "dream")); // they are thin
  patch(byId("timeline"), [...dreamsLast.map(band), ...urges.map(mark)]);
  const levels = energy.length ? [...energy, { ...energy.at(-1), at: to }] : [];
  const points = levels.map(({ at, level }) => [Math.max(at - from, 0) / Math.max(to - from, 1), 1 - level / 100]);
  const under = levels.length ? `${points[0][0]},1 ${points.join(" ")} 1,1` : "";
  patch(byId("energy"), [shape("polygon", { points: under }), shape("polyline", { points: points.join(" ") })]);
  byId("energy").parentElement.hidden = !levels.length;
  const lowest = Math.min(...levels.map(({ level }) => level));
  byId("energy").ariaLabel = `Its energy was ${lowest} of 100 at the lowest`;
  patch(byId("timeline-ends"), [element("span", "", when(1000 * from)), element("span", "", "Now")]);

  const key = (name, text) => element("li", "", element("i", name), text);
  const total = (state) => spans.reduce((sum, span) => sum + (span.state === state) * (span.to - span.from), 0);
  const taken = urges.filter((urge) => urge.taken).length;
  patch(byId("timeline-key"), [
    ...Object.entries(STATES).map(([state, name]) => key(state, `${name} ${lasting(total(state))}`)),
    key("taken", `Chose to speak ${taken}`),
    key("passed", `Held back ${urges.length - taken}`),
  ]);

  const told = [...spans.map((span) => [span.from, ofSpan(span)]), ...urges.map((urge) => [urge.at, ofUrge(urge)])];
  const line = ([time, text]) =>
    element("li", "split", element("span", "", text), element("span", "fine", moment(1000 * time)));
  patch(byId("timeline-list"), told.sort(([a], [b]) => a - b).reverse().slice(0, MOST_LISTED).map(line));
}
