// The side panel: thoughts as they form, and lines that were held back.

import { appendBounded, byId, element } from "./dom.js";
import { on, send } from "./link.js";
import { explained } from "./why.js";

const MAX_LINES = 150;

const panel = byId("thoughts");
const button = byId("thoughts-button");
const list = byId("thought-lines");
let forming = null;

export function toggleThoughts() {
  if (panel.contains(document.activeElement)) button.focus();
  panel.hidden = !panel.hidden;
  button.ariaExpanded = !panel.hidden;
  send("panel", { open: !panel.hidden });
  if (!panel.hidden) panel.dispatchEvent(new Event("opened"));
}

/** A button that shows the thought behind a line, for as long as the panel has it. */
export function linkToThought(id) {
  const link = Object.assign(element("button", "to-thought", "See the thought"), { type: "button" });
  link.onclick = () => {
    if (panel.hidden) toggleThoughts();
    const line = document.getElementById(`thought-${id}`);
    if (line) line.focus();
    else link.replaceWith(element("p", "remark", "That thought is no longer in the panel"));
  };
  return link;
}

function addLine(className, ...parts) {
  const line = element("li", className, ...parts);
  appendBounded(list, line, MAX_LINES);
  return line;
}

function dropForming() {
  forming?.remove();
  forming = null;
}

const SHOW = {
  thought({ text, source, id }) {
    dropForming();
    const line = addLine("", text, source ? element("p", "fine source", source) : "");
    if (id) Object.assign(line, { id: `thought-${id}`, tabIndex: -1 });
  },
  held({ text, why, because }) {
    addLine("held", element("p", "", `“${text}”`), explained(why ? `Held back: ${why}` : "Held back", because));
  },
};

button.onclick = byId("thoughts-close").onclick = toggleThoughts;
for (const [type, show] of Object.entries(SHOW)) on(type, show);
on("thought_delta", ({ text }) => (forming ??= addLine("forming")).append(text));
on("thought_end", dropForming);
on("disconnected", dropForming);
on("connected", () => panel.hidden || send("panel", { open: true }));
on("history", ({ events }) => {
  dropForming();
  list.replaceChildren();
  for (const event of events) SHOW[event.type]?.(event);
});
