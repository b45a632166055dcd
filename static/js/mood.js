// The mood card: presets, the valence-arousal plot, and each dimension with its history.

import { byId, element, patch, shape } from "./dom.js";
import { when } from "./owner.js";
import { bar, figure } from "./why.js";

const PLOT = { left: 20, top: 4, width: 316, height: 196 }; // within the template's viewBox
const TRAIL = 30; // points of history on the plot: more is a scribble

const select = byId("preset");
const across = (valence) => PLOT.left + PLOT.width * valence;
const down = (arousal) => PLOT.top + PLOT.height * (1 - arousal);

function showPresets({ modes, emotions, preset }) {
  const group = (label, names) =>
    Object.assign(element("optgroup", "", ...names.map((name) => new Option(name, name))), { label });
  patch(select, [new Option("No preset", ""), group("Modes", modes), group("Emotions", Object.keys(emotions))]);
  if (document.activeElement !== select) select.value = preset;
}

function showPlot({ now, emotion, emotions, history }) {
  const { left, top, width, height } = PLOT;
  const landmarks = Object.entries(emotions).flatMap(([name, { valence, arousal }]) => {
    const [x, y] = [across(valence), down(arousal)];
    const anchor = valence < 0.1 ? "start" : valence > 0.9 ? "end" : "middle";
    const label = {
      x,
      y: y + (arousal > 0.88 || arousal < 0.5 ? 16 : -9), // away from the middle, where the mood rests
      "text-anchor": anchor,
      class: name === emotion ? "near" : "",
    };
    return [shape("circle", { cx: x, cy: y, r: 2 }), shape("text", label, name)];
  });
  const trail = [...history.slice(-TRAIL), now].map((past) => [across(past.valence), down(past.arousal)]);
  patch(byId("plot"), [
    shape("rect", { x: left, y: top, width, height, rx: 10 }),
    shape("path", { d: `M${left} ${down(0.5)}h${width}M${across(0.5)} ${top}v${height}` }),
    shape("text", { x: across(0.5), y: 216, "text-anchor": "middle" }, "valence →"),
    shape("text", { transform: `translate(11 ${down(0.5)}) rotate(-90)`, "text-anchor": "middle" }, "arousal →"),
    shape("polyline", { points: trail.join(" ") }),
    ...landmarks,
    shape("circle", { class: "now", cx: across(now.valence), cy: down(now.arousal), r: 5 }),
  ]);
  byId("plot").ariaLabel = `Valence ${figure(now.valence)} and arousal ${figure(now.arousal)}: ${emotion}`;
}

function trace(values) {
  const points = values.map((value, i) => [i / (values.length - 1 || 1), 1 - value]);
  const label = `ranged from ${figure(Math.min(...values))} to ${figure(Math.max(...values))}`;
  const box = { class: "trace", viewBox: "0 0 1 1", preserveAspectRatio: "none", role: "img", "aria-label": label };
  return shape("svg", box, shape("polyline", { points: points.join(" ") }));
}

export function showMood(mood, off) {
  const { now, emotion, history, effects } = mood;
  const { temperature, length, pace, recall, tone } = effects;
  const sets = [
    `temperature ${figure(temperature)}`,
    `pace ${figure(pace)}`,
    `up to ${length} tokens`,
    `${recall} characters of recall`,
    ...(tone ? [`tone: ${tone}`] : []),
  ];
  const about = [element("b", "emotion", emotion), new Text(` · ${sets.join(" · ")}`)];
  patch(byId("mood-about"), off ? [new Text("It stays still, and changes nothing.")] : about);
  patch(byId("mood-since"), history.length ? [new Text(`Lines: history since ${when(history[0].time)}`)] : []);
  select.disabled = byId("reset-mood").disabled = off;
  showPresets(mood);
  showPlot(mood);
  const dimension = ([name, value]) => {
    const past = trace([...history.map((point) => point[name]), value]);
    return element("li", "", element("span", "", name), bar(value), element("span", "", figure(value)), past);
  };
  patch(byId("dimensions"), Object.entries(now).map(dimension));
}
