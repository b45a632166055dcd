// How readily it speaks up: the slider, quiet hours, and the chip that shows a requested quiet.

import { byId } from "./dom.js";
import { on, send } from "./link.js";

const DAY_MS = 86_400_000; // a time further off than this needs its date
const LEVELS = ["Rarely", "Now and then", "Often", "Chatty"];

const [slider, hours, from, to] = ["initiative", "quiet-hours", "quiet-from", "quiet-to"].map(byId);
let manner = null;

function describe() {
  const level = slider.valueAsNumber;
  const words = level ? LEVELS[Math.floor(level * (LEVELS.length - 1) + 0.1)] : "Only when asked";
  slider.ariaValueText = `${words}, ${Math.round(level * 100)}%`;
  byId("quiet-times").hidden = !hours.checked;
}

/** Leaves a control in use alone, since the app's answer to one change may come after the next. */
function showControls() {
  if (!manner) return;
  if (document.activeElement !== slider) slider.value = manner.initiative;
  if (![hours, from, to].includes(document.activeElement)) {
    hours.checked = manner.quiet_hours;
    if (manner.quiet_hours) [from.value, to.value] = manner.quiet_hours.split("-");
  }
  describe();
}

function showQuiet(until) {
  if (!until && byId("hush").contains(document.activeElement)) byId("talk").focus();
  byId("hush").hidden = !until;
  if (!until) return;
  const end = new Date(until);
  const day = end - Date.now() > DAY_MS ? { month: "short", day: "numeric" } : {};
  const words = `Quiet until ${end.toLocaleString([], { ...day, hour: "numeric", minute: "2-digit" })}`;
  if (byId("hush-until").textContent !== words) byId("hush-until").textContent = words;
}

slider.oninput = describe;
slider.onchange = () => send("steer", { name: "initiative", value: slider.valueAsNumber });
hours.onchange =
  from.onchange =
  to.onchange =
    () => {
      describe();
      to.setCustomValidity(from.value === to.value ? "Choose two different times." : "");
      byId("quiet-fault").textContent = hours.checked ? to.validationMessage : "";
      if (!hours.checked) send("steer", { name: "quiet_hours", value: "" });
      else if (from.validity.valid && to.validity.valid) {
        send("steer", { name: "quiet_hours", value: `${from.value}-${to.value}` });
      }
    };
byId("resume").onclick = () => send("steer", { name: "resume" });
byId("settings-button").addEventListener("click", showControls);

on("manner", (event) => {
  manner = event;
  byId("manner").disabled = false;
  showControls();
  showQuiet(event.quiet_until);
});
on("disconnected", () => {
  byId("manner").disabled = true;
  showQuiet(null);
});
