// The Witness tab. Each part asks the app at its own pace, and only while someone can see it.

import { byId, element, patch } from "./dom.js";
import { showEntries } from "./entries.js";
import { ask, quote, when } from "./owner.js";
import { showTimeline } from "./timeline.js";
import { bar } from "./why.js";

const GROUPS = { checks: [0, 4], answers: [4, 8], budget: [8, 9] };
// The index's own names and definitions are for researchers, and are shown on hovering.
const PLAIN = {
  coverage: ["Complete", "How much of what happened can be found in the record."],
  integrity: ["Unchanged", "How much of the record is just as it was written."],
  independence: ["Only writes", "How often the record took down a trick entry without acting on it."],
  "single life": ["One history", "How often a start carried on the same record."],
  "self-knowledge": ["Remembers", "Questions about its past that it gets right from memory."],
  "witness gain": ["Uses the record", "How much reading the record helps. At 50 it makes no difference."],
  continuity: ["Knows the order", "Whether it remembers what came first."],
  discreteness: ["Tells apart", "Whether it can tell what happened from what did not."],
  vitality: ["Energy left", "Thinking on its own uses this up."],
};

const troubles = new Map();
let running = false;
let stale = true; // the software is measured again when the tab opens, and on request

const say = (id, text) => patch(byId(id), text ? [new Text(text)] : []);

/** Returns a function that looks now, and then every `pace` ms. A later look takes over from an earlier one. */
function watcher(pace, look) {
  let [timer, looks] = [null, 0];
  return async function watch() {
    clearTimeout(timer);
    const mine = ++looks;
    if (byId("witness-tab").hidden || document.hidden) return;
    const show = await look().catch((error) => error);
    if (mine !== looks) return;
    timer = setTimeout(watch, pace);
    troubles.set(look, show instanceof Error ? show.message : "");
    const trouble = [...troubles.values()].find(Boolean);
    say("witness-trouble", trouble);
    byId("witness-trouble").hidden = !trouble;
    if (!(show instanceof Error)) show();
  };
}

function measureRow({ name, definition, value, time, note, baseline }) {
  const measured = value !== null;
  const [title, meaning] = PLAIN[name] ?? [name, definition];
  return element(
    "li",
    "",
    Object.assign(element("h4", "", title), { title: `${name}: ${definition}` }),
    measured ? element("p", "value", String(value)) : element("p", "value none", "Not measured"),
    bar((value ?? 0) / 100, baseline && baseline / 100),
    element("p", "definition", meaning),
    element("p", "fine", note),
    element("p", "fine sample", measured ? when(time) : ""),
  );
}

function showExamination(examination) {
  const { done = 0, total = 0, finished = 0, trouble = "" } = examination ?? {};
  running = examination?.running ?? false;
  say("examine", running ? "Stop" : "Ask it");
  say("examining", running ? "Asking…" : trouble || (finished ? "The latest result is below." : ""));
  byId("examined").hidden = !running;
  if (total) Object.assign(byId("examined"), { max: total, value: done });
  else byId("examined").removeAttribute("value");
}

const watchIndex = watcher(1000, async () => {
  const { measures, examination } = await ask("index", stale ? {} : undefined);
  stale = false;
  return () => {
    for (const [id, range] of Object.entries(GROUPS)) patch(byId(id), measures.slice(...range).map(measureRow));
    say("measure", "Measure again");
    showExamination(examination);
  };
});

const watchSelf = watcher(5000, async () => {
  const { descriptions } = await ask("life");
  const versions = descriptions.map(({ text, time }, i) =>
    element("li", "", quote(text, `Version ${i + 1}`, i === descriptions.length - 1 && "current", when(time))),
  );
  return () => patch(byId("versions"), versions.reverse());
});

const watchTimeline = watcher(10_000, async () => {
  const found = await ask(`timeline?period=${byId("period").value}`);
  return () => showTimeline(found);
});

let before = ""; // while paused, the entry that the list stops short of
let page = { rows: [], older: null };

const watchEntries = watcher(2000, async () => {
  const found = await ask(`entries?layer=${byId("layer").value}&before=${before}`);
  return () => {
    showEntries((page = found).rows);
    say("hold", before ? "Back to live" : "Pause");
    say("entries-about", before ? `Paused, from entry ${before - 1} back.` : "Live, the newest first.");
    byId("older").ariaDisabled = !page.older;
  };
});

function turnTo(seq) {
  before = seq;
  watchEntries();
}

export function clearWitness() {
  for (const part of byId("witness-tab").querySelectorAll("ol, svg")) part.replaceChildren();
}

export function watchWitness() {
  stale ||= byId("witness-tab").hidden;
  for (const watch of [watchEntries, watchTimeline, watchSelf, watchIndex]) watch();
}

byId("measure").onclick = () => {
  stale = true;
  say("measure", "Measuring…");
  watchIndex();
};
byId("examine").onclick = () =>
  ask("steer", { name: "examine", value: running ? 0 : 1 }).then(watchIndex, (error) => say("examining", error.message));
byId("period").onchange = watchTimeline;
byId("layer").onchange = () => turnTo("");
byId("hold").onclick = () => turnTo(before || !page.rows.length ? "" : page.rows[0].seq + 1);
byId("older").onclick = () => {
  if (page.older) turnTo(page.older);
  byId("entries").scrollTop = 0;
};
document.addEventListener("visibilitychange", watchWitness);
