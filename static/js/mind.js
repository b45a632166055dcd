// The Mind tab. It asks the app once a second, and only while someone can see it.

import { byId, clock, element, patch } from "./dom.js";
import { levelRow } from "./levels.js";
import { showMood } from "./mood.js";
import { ask, words } from "./owner.js";
import { sure } from "./sure.js";
import { DRIVES, REASONS, bar, because } from "./why.js";

const POLL_MS = 1000;
const STANDING = { rule: "Rule", limit: "Limit", follow_up: "Follow-up", subject: "Dropped subject" };
const ITEMS = {
  turn: "you said",
  percept: "noticed",
  bound: "words and face",
  focus: "your subject",
  result: "from some work",
};
const CAUSES = { novelty: "new", relevance: "on the subject", urgency: "pressing", emotion: "emotional", recency: "recent" };
const TELLING = 0.35; // the least that a cause must weigh to be named
const SAMPLE_MS = 5000;
const MOST_SAMPLES = 720; // an hour's

let pastDrives = []; // the app keeps no history of them, so it begins when the page is opened
let timer = null;
let looks = 0;

const tag = (text, className = "") => element("span", `tag ${className}`, text);
const fine = (text) => element("p", "fine", text);

function lasting(seconds) {
  const [unit, size] = [
    ["day", 86_400],
    ["hour", 3600],
    ["minute", 60],
  ].find(([, size]) => seconds >= 2 * size) ?? ["second", 1];
  return new Intl.RelativeTimeFormat("en").format(Math.max(1, Math.round(seconds / size)), unit);
}

function showWorkspace({ workspace: { threshold, items }, focus, off }) {
  const about = "What it will bear in mind in its next answer. The longer the bar, the more it matters; what falls short of the mark is left out.";
  patch(byId("workspace-about"), [new Text(off.includes("attention") ? "It keeps nothing in mind beyond the conversation." : about)]);
  patch(byId("focus-topic"), [new Text(focus && `Focused on “${focus}”`)]);
  byId("focus").hidden = !focus;
  const rows = items.map(({ kind, text, salience, parts, won }) => {
    const causes = Object.entries(parts).filter(([, value]) => value >= TELLING);
    return element(
      "li",
      won ? "" : "lost",
      element("div", "split", words(text), tag(`${ITEMS[kind] ?? kind}${won ? "" : ", left out"}`)),
      bar(salience, threshold, won),
      element("p", "fine causes", causes.map(([name]) => CAUSES[name] ?? name).join(", ")),
    );
  });
  patch(byId("workspace"), rows);
}

function urgeRow(urge) {
  const title = element("p", "reason", REASONS[urge.reason] ?? urge.reason);
  const end = fine(urge.expires_in == null ? "" : `will be dropped ${lasting(urge.expires_in)}`);
  return element("li", "", element("div", "split", title, end), because(urge));
}

function standingRow({ id, kind, text, said }) {
  const remove = Object.assign(element("button", "quiet", "Remove"), { value: id, ariaLabel: `Remove: ${text}` });
  const about = element("p", "fine", tag(STANDING[kind] ?? kind), said ? ` You said “${said}”` : "");
  const row = element("li", "split", element("div", "", words(text), about), remove);
  return Object.assign(row, { id: `standing-${id}` });
}

function inferenceRows({ patterns, conclusions, baseline, company }) {
  return [
    ...patterns.map((text) => [text, "A pattern"]),
    ...conclusions.map((text) => [`You seem ${text}`, "From a rule"]),
    baseline !== "neutral" && [`Your resting face reads as ${baseline}`, "Your usual look"], // neutral is assumed, not learnt
    company && ["Someone else is in view, so it raises nothing personal", "Company"],
  ]
    .filter(Boolean)
    .map(([text, kind]) => element("li", "split", words(text), tag(kind, "inference")));
}

function showDrives(drives) {
  const at = Date.now();
  if (!drives) pastDrives = [];
  else if (at - (pastDrives.at(-1)?.at ?? 0) >= SAMPLE_MS) pastDrives = [...pastDrives, { at, drives }].slice(-MOST_SAMPLES);
  const row = ([name, now]) => levelRow(DRIVES[name] ?? name, [...pastDrives.map((past) => past.drives[name]), now]);
  patch(byId("drives"), Object.entries(drives ?? {}).map(row));
  patch(byId("drives-since"), drives ? [new Text(`While you have watched, since ${clock(pastDrives[0].at)}`)] : []);
}

function show(view) {
  for (const label of document.querySelectorAll("[data-switches]")) {
    const switches = label.dataset.switches.split(" ");
    const off = switches.filter((name) => view.off.includes(name));
    label.hidden = !off.length;
    label.textContent = switches.length > 1 ? `Off: ${off.join(", ")}` : "Off";
  }
  showWorkspace(view);
  showMood(view.mood, view.off.includes("mood"));
  showDrives(view.off.includes("drives") ? null : view.drives);
  patch(byId("urges"), view.urges.map(urgeRow));
  patch(byId("standing"), view.standing.map(standingRow));
  patch(byId("inferences"), inferenceRows(view));
}

function showTrouble(text) {
  patch(byId("mind-trouble"), [new Text(text)]);
  byId("mind-trouble").hidden = !text;
}

export function clearMind() {
  for (const part of byId("mind-tab").querySelectorAll("ol, #focus-topic")) part.replaceChildren();
  byId("mind-cards").hidden = true;
}

export async function watchMind() {
  clearTimeout(timer);
  const look = ++looks;
  if (byId("mind-tab").hidden || document.hidden) return;
  const view = await ask("mind").catch((error) => error);
  if (look !== looks) return; // a later look has taken over
  timer = setTimeout(watchMind, POLL_MS);
  showTrouble(view instanceof Error ? view.message : "");
  if (view instanceof Error) return;
  show(view);
  byId("mind-cards").hidden = false;
}

function steer(name, value) {
  ask("steer", { name, value }).then(watchMind, (error) => showTrouble(error.message));
}

byId("preset").onchange = ({ target }) => steer("mood", target.value);
byId("reset-mood").onclick = () => steer("mood", "");
byId("unfocus").onclick = async () => {
  if (!(await sure("Drop this subject?", byId("focus-topic").textContent, "Drop it"))) return;
  byId("workspace").focus(); // the button is about to go
  steer("unfocus");
};
byId("standing").onclick = async ({ target, detail }) => {
  if (!target.matches("button") || detail > 1) return; // a double click's second half may land on the next row
  const text = target.closest("li").querySelector(".words").textContent;
  if (!(await sure("Remove this for good?", text, "Remove it"))) return;
  byId("standing").focus();
  steer("remove", target.value);
};
document.addEventListener("visibilitychange", watchMind);
