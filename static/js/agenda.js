// Today, reminders, lists and work: the button in the header, the panel that it opens, and what tools may reach.

import { brief, byId, clock, element, icon, patch, singly } from "./dom.js";
import { isOpen, on, send } from "./link.js";
import { sure } from "./sure.js";
import { toggleThoughts } from "./thoughts.js";
import { facts, fold, progress, prose, statusWords } from "./work.js";

const MAX_STEPS = 60; // kept of each piece of work
const KINDS = { errand: "Quick job", goal: "Job", ponder: "Thinking it over" };
const PHASES = {
  act: "Doing",
  check: "Checking",
  decide: "Deciding",
  grow: "Exploring",
  observe: "Looking",
  plan: "Planning",
  recall: "Recalling",
  reflect: "Reviewing",
  remember: "Noting",
  synthesise: "Summing up",
};
const TICK = "M5 12.5l4.5 4.5L19 7.5";
const EMPTY = { reminders: [], work: [] };

const [panel, chip] = ["agenda", "agenda-button"].map(byId);
let agenda = EMPTY;
let steps = new Map();
let stepsSeen = 0;

const unfinished = ({ status }) => status === "running" || status === "waiting";
const counted = (count, thing) => count && `${count} ${thing}${count > 1 ? "s" : ""}`;

function row(id, about, text, cancel, ...more) {
  const button = Object.assign(element("button", "quiet", "Cancel"), { disabled: !isOpen() });
  button.ariaLabel = `Cancel: ${brief(text, 80)}`;
  // A reminder's card has Undo, but work that is stopped cannot be taken up again.
  const meant = () => cancel.name !== "cancel" || sure("Stop this for good?", brief(text, 300), "Stop it");
  button.onclick = singly(async () => (await meant()) && send("steer", cancel));
  const head = element("div", "heading", prose("subject", brief(text, 300)), cancel ? button : "");
  return Object.assign(element("li", "", head, element("p", "fine", about), ...more), { id });
}

function reminderRow({ id, text, due, repeats }) {
  const at = new Date(due);
  const today = at.toDateString() === new Date().toDateString();
  const day = today ? {} : { weekday: "short", month: "short", day: "numeric" };
  const time = at.toLocaleString([], { ...day, hour: "numeric", minute: "2-digit" });
  return row(`reminder-${id}`, facts(`Due ${time}`, repeats), text, { name: "remove", value: id });
}

function focusRow({ id, text, until, every }) {
  const about = facts(`Focus until ${clock(until)}`, every && `check-in every ${Math.round(every / 60)}\u00a0min`);
  return row(`focus-${id}`, about, text || "Focus session", { name: "remove", value: id });
}

function eventRow({ text, start, source }) {
  const time = start ? clock(start) : "Any time";
  const from = element("span", "fine", source === "calendar" ? "Calendar" : "You told me");
  return element("li", "", element("time", "fine", time), prose("", brief(text, 300)), from);
}

function todayRow(today, troubles) {
  const rows = Object.assign(element("ol", "events", ...today.map(eventRow)), { ariaLabel: "Today" });
  const parts = [today.length ? rows : "", ...troubles.map((text) => prose("fine", text))];
  return Object.assign(element("li", "list", element("h3", "subject", "Today"), ...parts), { id: "today" });
}

function itemRow({ id, text }) {
  const tick = Object.assign(element("button", "tick", icon(TICK)), { disabled: !isOpen(), title: "Tick off" });
  tick.ariaLabel = `Tick off: ${brief(text, 80)}`;
  tick.onclick = singly(() => send("steer", { name: "remove", value: id }));
  return Object.assign(element("li", "", tick, prose("", brief(text, 300))), { id: `item-${id}`, tabIndex: -1 });
}

function listRow({ name, items }) {
  const about = element("span", "fine", facts("List", counted(items.length, "item") || "empty"));
  const title = Object.assign(element("h3", "subject", brief(name, 80)), { dir: "auto" });
  const rows = items.length ? Object.assign(element("ol", "items", ...items.map(itemRow)), { ariaLabel: name }) : "";
  const id = `list-${encodeURIComponent(name)}`;
  return Object.assign(element("li", "list", element("div", "heading", title, about), rows), { id });
}

function workRow(work) {
  const { id, kind, text, own, status, outcome } = work;
  const [cost, ...parts] = progress(work);
  if (steps.has(id)) {
    const log = element(
      "div",
      "steps fine",
      element("ol", "", ...steps.get(id).map((line) => line.cloneNode(true))),
    );
    parts.push(Object.assign(log, { role: "log", ariaLive: "off", ariaLabel: "Steps", tabIndex: 0 }));
  }
  const about = facts(KINDS[kind], own && "its own idea", statusWords(status));
  const head = element("summary", "reason", cost || "Steps");
  const inside = parts.length ? fold(`progress-${id}`, unfinished(work), head, ...parts) : "";
  return row(
    `work-${id}`,
    about,
    text,
    unfinished(work) && { name: "cancel", value: id },
    prose("", outcome),
    inside,
  );
}

function show() {
  const { reminders, lists = [], today = [], troubles = [], focus } = agenda;
  // A finished errand is told of in the conversation, and leaves nothing to look at.
  const work = agenda.work.filter((each) => each.kind !== "errand" || unfinished(each));
  const busy = work.filter(unfinished);
  const day = troubles.length ? "calendar trouble" : today.length && `${today.length} today`;
  const session = focus && `focus until ${clock(focus.until)}`;
  const kept = facts(session, day, counted(reminders.length, "reminder"), counted(lists.length, "list"));
  chip.ariaLabel = chip.title = facts("Agenda", kept, busy.length && `${busy.length} under way`);
  const count = today.length + reminders.length + lists.length + busy.length + Boolean(focus);
  byId("agenda-count").textContent = troubles.length ? "!" : count || "";
  byId("agenda-count").classList.toggle("wrong", troubles.length > 0);
  chip.hidden = panel.hidden && !kept && !work.length;
  chip.ariaExpanded = !panel.hidden;
  const focused = panel.contains(document.activeElement);
  // After a tick the focus goes to the next row, and not to its button, so that a second Enter ticks nothing.
  const item = document.activeElement?.closest(".items li");
  const neighbour = item?.nextElementSibling ?? item?.previousElementSibling;
  const rows = panel.hidden
    ? []
    : [
        ...(focus ? [focusRow(focus)] : []),
        ...(day ? [todayRow(today, troubles)] : []),
        ...reminders.map(reminderRow),
        ...lists.map(listRow),
        ...[...new Set([...busy, ...work])].map(workRow),
      ];
  patch(byId("agenda-rows"), rows);
  if (focused && !panel.contains(document.activeElement))
    (neighbour?.isConnected ? neighbour : byId("agenda-rows")).focus();
}

function toggle() {
  if (panel.hidden && !byId("thoughts").hidden) toggleThoughts(); // there is room for one panel
  const focused = panel.contains(document.activeElement);
  panel.hidden = !panel.hidden;
  show();
  if (!panel.hidden) byId("agenda-rows").focus();
  else if (focused) (chip.hidden ? byId("talk") : chip).focus();
}

chip.onclick = byId("agenda-close").onclick = toggle;
byId("thoughts").addEventListener("opened", () => panel.hidden || toggle());

on("agenda", (event) => {
  agenda = event;
  steps = new Map([...steps].filter(([id]) => event.work.some((work) => work.id === id)));
  show();
});
on("step", ({ work, phase, text }) => {
  const step = element("li", "", element("b", "", PHASES[phase] ?? phase), " ", brief(text, 300));
  step.id = `step-${stepsSeen++}`;
  steps.set(work, [...(steps.get(work) ?? []), step].slice(-MAX_STEPS));
  show();
});
on("history", () => {
  byId("sure").close();
  [agenda, steps] = [EMPTY, new Map()]; // their words may just have been forgotten
  show();
});
on("disconnected", show);
