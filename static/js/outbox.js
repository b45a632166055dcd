// Typed messages stay here, in view, until `heard` acknowledges them. The app ignores an id it has seen.

import { bubble } from "./conversation.js";
import { byId, element } from "./dom.js";
import { on, send } from "./link.js";
import { showNotice } from "./notices.js";
import { isOffRecord } from "./off-record.js";
import { thisTab } from "./stored.js";

const MAX_WAITING = 80; // below what the app takes at once

let waiting = thisTab.get("outbox", []);
let status = { ready: false };
const sent = new Set(); // on this connection

/** False if too many messages are waiting already. */
export function post(text) {
  if (waiting.length >= MAX_WAITING) return false;
  waiting.push({ id: crypto.getRandomValues(new Uint32Array(3)).join("-"), text, offRecord: isOffRecord() });
  flush();
  return true;
}

/** What was written off the record is sent off the record, or not at all. */
function dropPrivate() {
  const kept = waiting.filter(({ id, offRecord }) => !offRecord || sent.has(id));
  if (kept.length < waiting.length) showNotice("dropped", "What you wrote off the record was dropped, unsent.");
  waiting = kept;
}

function flush() {
  if (!isOffRecord()) dropPrivate();
  for (const { id, text, offRecord } of waiting) {
    if (!status.ready || sent.has(id) || (offRecord && !status.off_record)) continue;
    sent.add(id);
    send("text", { id, text });
  }
  // A browser may write this to disk, so it is told only that there was a private message.
  const storable = waiting.map((message) => (message.offRecord ? { offRecord: true } : message));
  thisTab.set("outbox", storable);
  const remark = status.ready ? "Sending…" : "Waiting until Pipeup is ready";
  byId("outbox").replaceChildren(...waiting.map(({ text }) => element("li", "user waiting", bubble(text))));
  byId("outbox").lastChild?.append(element("p", "remark", remark));
}

function acknowledge(events) {
  const heard = new Set(events.map(({ id }) => id));
  waiting = waiting.filter(({ id }) => !heard.has(id));
  for (const id of heard) sent.delete(id);
  flush();
}

dropPrivate(); // from before a reload
on("heard", (event) => acknowledge([event]));
on("received", (event) => acknowledge([event]));
on("history", ({ events }) => acknowledge(events));
on("status", (event) => {
  status = event;
  flush();
});
on("disconnected", () => {
  status = { ready: false };
  sent.clear();
  flush();
});
