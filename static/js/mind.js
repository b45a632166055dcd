// The Mind tab. It asks the app once a second, and only while someone can see it.

import { byId, element, patch } from "./dom.js";
import { showMood } from "./mood.js";
import { ask, words } from "./owner.js";
import { REASONS, bar, because, figure } from "./why.js";

const POLL_MS = 1000;
const STANDING = { rule: "Rule", limit: "Limit", follow_up: "Follow-up", subject: "Dropped subject" };
const ITEMS = {
  turn: "you said",
  percept: "noticed",
  bound: "words and face",
  focus: "your subject",
  result: "from some work",
};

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

function showWorkspace({ workspace: { threshold, tokens, budget, items }, focus, off }) {
  const about = `What it has in mind for its next answer. Only things past the mark get in, and they fill ${Math.round((100 * tokens) / (budget || 1))}% of the room.`;
  patch(byId("workspace-about"), [new Text(off.includes("attention") ? "It keeps nothing in mind beyond the conversation." : about)]);
  patch(byId("focus-topic"), [new Text(focus && `Focused on “${focus}”`)]);
  byId("focus").hidden = !focus;
  const rows = items.map(({ kind, text, salience, parts, won }) => {
    const causes = Object.entries(parts).filter(([, value]) => value >= 0.005);
    return element(
      "li",
      won ? "" : "lost",
      element("div", "split", words(text), tag(`${ITEMS[kind] ?? kind}${won ? "" : ", left out"}`)),
      element("div", "measure", bar(salience, threshold, won), element("span", "", figure(salience))),
      fine(causes.map(([name, value]) => `${name}\u00a0${figure(value)}`).join(" · ")),
    );
  });
  patch(byId("workspace"), rows);
}

function urgeRow(urge) {
  const title = element("p", "reason", REASONS[urge.reason] ?? urge.reason);
  const end = fine(urge.expires_in == null ? "" : `expires ${lasting(urge.expires_in)}`);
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

function show(view) {
  for (const label of document.querySelectorAll("[data-switches]")) {
    const switches = label.dataset.switches.split(" ");
    const off = switches.filter((name) => view.off.includes(name));
    label.hidden = !off.length;
    label.textContent = switches.length > 1 ? `Off: ${off.join(", ")}` : "Off";
  }
  const drive = ([name, value]) =>
    element("li", "", element("span", "", name), bar(value), element("span", "", figure(value)));
  showWorkspace(view);
  showMood(view.mood, view.off.includes("mood"));
  patch(byId("drives"), view.off.includes("drives") ? [] : Object.entries(view.drives).map(drive));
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
byId("unfocus").onclick = () => {
  byId("workspace").focus(); // the button is about to go
  steer("unfocus");
};
byId("standing").onclick = ({ target, detail }) => {
  if (!target.matches("button") || detail > 1) return; // a double click's second half may land on the next row
  if (!confirm(`${target.ariaLabel}?`)) return;
  byId("standing").focus();
  steer("remove", target.value);
};
document.addEventListener("visibilitychange", watchMind);
