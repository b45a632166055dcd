// The mark, and the word under it.

import { byId } from "./dom.js";
import { isOpen, on } from "./link.js";

const BUSY = { listening: "Listening", thinking: "Thinking", speaking: "Speaking" };
const ASLEEP = { dream: ["dreaming", "Dreaming"], rest: ["resting", "Resting"] };

let status = {};
let presence, state, modelDown;

function look() {
  if (!isOpen()) return ["resting", "Offline"];
  if (status.trouble) return ["resting", "Cannot start"];
  if (!status.ready) return ["resting", "Getting ready"];
  if (modelDown && !["listening", "speaking"].includes(presence)) return ["resting", "The model is not answering"];
  if (state === "dream" && presence === "thinking") return ASLEEP.dream;
  if (presence in BUSY) return [presence, BUSY[presence]];
  if (status.paused) return ["resting", "Paused"];
  if (state in ASLEEP) return ASLEEP[state];
  return ["idle", status.by_name ? "Waiting for its name" : "Here with you"];
}

function follow(type, update) {
  on(type, (event) => {
    update(event);
    [byId("presence").dataset.presence, byId("presence-words").textContent] = look();
  });
}

follow("status", (event) => {
  status = event;
  byId("name").textContent = status.name;
});
follow("presence", (event) => (presence = event.presence));
follow("state", (event) => (state = event.state));
follow("history", ({ events }) => (state = events.findLast(({ type }) => type === "state")?.state));
follow("health", ({ model_down }) => byId("model").classList.toggle("down", (modelDown = model_down)));
follow("disconnected", () => {
  presence = null;
  byId("model").classList.toggle("down", (modelDown = false)); // the app says so again if it still is
});
