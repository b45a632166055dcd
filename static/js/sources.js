// The memories that an answer rests on, as one quiet line that opens to their words.

import { element } from "./dom.js";

const MOST_DAYS = 2; // that the line names

function day(time) {
  const date = new Date(time);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString([], { day: "numeric", month: "long", year });
}

function label(sources) {
  const days = [...new Set(sources.map(({ time }) => day(time)))];
  if (days.length > MOST_DAYS) return `From what you said on ${days.length} different days`;
  if (days.length === 1 && days[0] === day(Date.now())) return "From what you said today";
  return `From what you said on ${days.join(" and ")}`;
}

function row({ text, time }) {
  const hour = new Date(time).toLocaleTimeString([], { timeStyle: "short" });
  const words = Object.assign(element("p", "", text), { dir: "auto" });
  return element("blockquote", "", words, element("p", "fine", `${day(time)} · ${hour}`));
}

export function sourcesOf(sources) {
  const inOrder = sources.toSorted((a, b) => new Date(a.time) - new Date(b.time));
  return element("details", "sources", element("summary", "reason", label(inOrder)), ...inOrder.map(row));
}
