// A page of the record, with each run of heartbeats as one line.

import { byId, element, patch } from "./dom.js";
import { KINDS, some, words } from "./owner.js";

const NAMES = {
  ...KINDS,
  start: "Started",
  stop: "Stopped",
  urge: "It wanted to speak",
  lapsed: "It let a remark go",
  attended: "It chose what to keep in mind",
  judged: "It checked a rule",
  kept: "It kept for later",
  step: "A step of some work",
  call: "It used a tool",
  result: "A tool answered",
  steered: "You used a control",
  expression: "Your face looked",
  company: "Company came or went",
  state: "It woke or slept",
  clock: "The clock jumped",
  error: "A problem",
  spent: "Energy spent",
  redaction: "Forgetting",
  allowed: "You allowed it",
  refused: "You refused it",
  pattern: "It saw a pattern",
  noticed: "A plugin noticed",
  examination: "It was asked about its past",
  exchange: "Another program asked the model",
  "exchange reply": "That program’s call ended",
  torn: "A half-written entry was dropped",
};

/** With the day, unless that is today. */
export function moment(time) {
  const date = new Date(time);
  const day = date.toDateString() === new Date().toDateString() ? {} : { day: "numeric", month: "short" };
  return isNaN(date) ? "" : date.toLocaleString([], { ...day, hour: "numeric", minute: "2-digit", second: "2-digit" });
}

function row({ seq, first, count, t, layer, kind, hidden, text, details, plain }) {
  const name = kind === "heartbeat" ? some(count, "sign of life", "signs of life") : Object.hasOwn(NAMES, kind) ? NAMES[kind] : kind;
  const made = element(
    "li",
    layer === "vitality" || hidden ? "lost" : "",
    element(
      "div",
      "entry",
      element("span", "kind", hidden ? `${name} (${hidden})` : name),
      element("span", "fine", moment(t)),
    ),
    ...(text ? [words(text)] : []),
    element("p", "fine in-words", plain),
    element("p", "fine raw", [`Entry ${count > 1 ? `${first}–` : ""}${seq}`, details].filter(Boolean).join(" · ")),
  );
  return Object.assign(made, { id: `entry-${first}` });
}

export const showEntries = (rows) => patch(byId("entries"), rows.map(row));
