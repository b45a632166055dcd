// The mark, and the word under it.

import { byId, clock } from "./dom.js";
import { isOpen, on } from "./link.js";

const BUSY = { listening: "Listening", thinking: "Thinking", speaking: "Speaking" };
const ASLEEP = { dream: ["dreaming", "Dreaming"], rest: ["resting", "Resting"] };

let status = {};
let presence, state, modelDown, focus;

function look() {
  if (!isOpen()) return ["resting", "Not connected"];
  if (status.trouble) return ["resting", "Cannot start"];
  if (!status.ready) return ["resting", "Getting ready"];
  if (modelDown && !["listening", "speaking"].includes(presence)) return ["resting", "The model is not answering"];
  if (state === "dream" && presence === "thinking") return ASLEEP.dream;
  if (presence in BUSY) return [presence, BUSY[presence]];
  if (status.paused) return ["resting", "Paused"];
  if (state in ASLEEP) return ASLEEP[state];
  if (status.by_name) return ["idle", "Waiting for its name"];
  return ["idle", focus ? `Focus until ${clock(focus.until)}` : "Here with you"];
}

function follow(type, update) {
  on(type, (event) => {
    update(event);
    [byId("presence").dataset.presence, byId("presence-words").textContent] = look();
    byId("model").classList.toggle("down", Boolean(modelDown || status.trouble || !isOpen()));
  });
}

follow("status", (event) => {
  status = event;
  byId("name").textContent = status.name;
});
follow("presence", (event) => (presence = event.presence));
follow("state", (event) => (state = event.state));
follow("history", ({ events }) => (state = events.findLast(({ type }) => type === "state")?.state));
follow("agenda", (event) => (focus = event.focus));
follow("health", ({ model_down }) => (modelDown = model_down));
follow("disconnected", () => (presence = modelDown = focus = null)); // the app says so again if they still hold
