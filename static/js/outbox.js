// Typed messages stay here, in view, until `heard` acknowledges them. The app ignores an id it has seen.

import { bubble } from "./conversation.js";
import { byId, element } from "./dom.js";
import { on, send } from "./link.js";
import { thisTab } from "./stored.js";

const MAX_WAITING = 80; // below what the app takes at once

let waiting = thisTab.get("outbox", []);
let ready = false;
const sent = new Set(); // on this connection

/** False if too many messages are waiting already. */
export function post(text) {
  if (waiting.length >= MAX_WAITING) return false;
  waiting.push({ id: crypto.getRandomValues(new Uint32Array(3)).join("-"), text });
  flush();
  return true;
}

function flush() {
  for (const message of waiting) {
    if (!ready || sent.has(message.id)) continue;
    sent.add(message.id);
    send("text", message);
  }
  thisTab.set("outbox", waiting);
  const remark = ready ? "Sending…" : "Waiting until Pipeup is ready";
  byId("outbox").replaceChildren(...waiting.map(({ text }) => element("li", "user waiting", bubble(text))));
  byId("outbox").lastChild?.append(element("p", "remark", remark));
}

function acknowledge(events) {
  const heard = new Set(events.map(({ id }) => id));
  waiting = waiting.filter(({ id }) => !heard.has(id));
  for (const id of heard) sent.delete(id);
  flush();
}

on("heard", (event) => acknowledge([event]));
on("history", ({ events }) => acknowledge(events));
on("status", (status) => {
  ready = status.ready;
  flush();
});
on("disconnected", () => {
  ready = false;
  sent.clear();
  flush();
});
