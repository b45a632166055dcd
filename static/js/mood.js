// The mood card: presets, the map of emotions, and each dimension with its history.

import { byId, element, patch, shape } from "./dom.js";
import { levelRow } from "./levels.js";
import { when } from "./owner.js";
import { figure } from "./why.js";

const PLOT = { left: 20, top: 4, width: 316, height: 196 }; // within the template's viewBox
const TRAIL = 30; // points of history on the plot: more is a scribble
const NAMES = { coherence: "steadiness", arousal: "liveliness", valence: "cheer" };
const WORDS_A_TOKEN = 0.75;
// For each effect: its usual size, and what it means to be well below or well above that.
const EFFECTS = {
  temperature: [0.6, "chooses its words more carefully", "chooses its words more freely"],
  pace: [1, "speaks more slowly", "speaks faster"],
  recall: [220, "brings up fewer memories", "brings up more memories"],
};
const MARKED = 0.05; // of the usual size

const select = byId("preset");
const across = (valence) => PLOT.left + PLOT.width * valence;
const down = (arousal) => PLOT.top + PLOT.height * (1 - arousal);

function showPresets({ modes, emotions, preset }) {
  const group = (label, names) =>
    Object.assign(element("optgroup", "", ...names.map((name) => new Option(name, name))), { label });
  patch(select, [new Option("Its own mood", ""), group("Manners", modes), group("Emotions", Object.keys(emotions))]);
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
    shape("text", { x: across(0.5), y: 216, "text-anchor": "middle" }, "unhappy ← → happy"),
    shape("text", { transform: `translate(11 ${down(0.5)}) rotate(-90)`, "text-anchor": "middle" }, "calm ← → lively"),
    shape("polyline", { points: trail.join(" ") }),
    ...landmarks,
    shape("circle", { class: "now", cx: across(now.valence), cy: down(now.arousal), r: 5 }),
  ]);
  byId("plot").ariaLabel = `Cheer ${figure(now.valence)}% and liveliness ${figure(now.arousal)}%: ${emotion}`;
}

function inWords(effects) {
  const unusual = Object.entries(EFFECTS).flatMap(([name, [usual, less, more]]) =>
    Math.abs(effects[name] / usual - 1) < MARKED ? [] : [effects[name] < usual ? less : more],
  );
  const most = 10 * Math.round((effects.length * WORDS_A_TOKEN) / 10);
  const does = new Intl.ListFormat("en-GB").format([...unusual, `keeps answers under about ${most} words`]);
  return `It ${does}.${effects.tone ? ` Its tone is ${effects.tone}.` : ""}`;
}

export function showMood(mood, off) {
  const { now, emotion, history, effects } = mood;
  const about = [element("b", "emotion", emotion), new Text(`. ${inWords(effects)}`)];
  patch(byId("mood-about"), off ? [new Text("It stays still, and changes nothing.")] : about);
  patch(byId("mood-since"), history.length ? [new Text(`From ${when(history[0].time)} until now`)] : []);
  select.disabled = byId("reset-mood").disabled = off;
  showPresets(mood);
  showPlot(mood);
  const dimension = ([name, value]) => levelRow(NAMES[name] ?? name, [...history.map((past) => past[name]), value]);
  patch(byId("dimensions"), Object.entries(now).map(dimension));
}
