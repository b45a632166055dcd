// The microphone, camera, voice and pause switches: what the user wants, set against what the app allows.

import { camera } from "./camera.js";
import { byId } from "./dom.js";
import { isOpen, on, send } from "./link.js";
import { listen, microphone } from "./microphone.js";
import { clearNotice, showNotice } from "./notices.js";
import { setAudible } from "./player.js";
import { preferences } from "./stored.js";

const WORDS = { on: "on", off: "off", asking: "asking", failed: "unavailable", unknown: "unknown" };
const DEVICES = [
  { name: "microphone", device: microphone, setting: "audio" },
  { name: "camera", device: camera, setting: "camera" },
];

const wanted = Object.fromEntries(
  ["microphone", "camera", "voice"].map((name) => [name, preferences.get(name, true)]),
);
let status = { audio: "off", camera: "off", paused: false, lost: [] };
let pausing = false; // asked for here and not yet confirmed: a pause must not wait for the app
let hushing = false; // the system's own devices have yet to be told of `typeOnly`
let holdsVoice = true;

const isPaused = () => pausing || status.paused;

export function pause(paused = !isPaused()) {
  if (byId("pause").hidden) return;
  pausing = paused && !status.paused;
  send("choose", { name: "paused", value: paused });
  apply();
}

/** Switches the microphone, the camera and the voice off, whoever holds them. */
export function typeOnly() {
  for (const name in wanted) preferences.set(name, (wanted[name] = false));
  hushing = true;
  apply();
}

export const wants = (name) => wanted[name];

function apply() {
  if (hushing && isOpen()) {
    hushing = false;
    if (status.audio === "system") send("choose", { name: "silent", value: true });
    pausing ||= [status.audio, status.camera].includes("system") && !status.paused;
    if (pausing) send("choose", { name: "paused", value: true });
  }
  for (const { name, device, setting } of DEVICES) {
    device.want(status[setting] === "page" && wanted[name] && !isPaused());
  }
  setAudible(wanted.voice);
  show();
}

function systemState(name) {
  if (!isOpen()) return "unknown"; // the app may or may not still be running
  if (isPaused()) return "off";
  return status.lost.includes(name) ? "failed" : "on";
}

function show() {
  for (const { name, device, setting } of DEVICES) {
    showSwitch(name, status[setting], status[setting] === "system" ? systemState(name) : device.state);
  }
  const audible = status.audio === "system" ? !status.silent : wanted.voice;
  showSwitch("voice", status.audio, audible ? "on" : "off");
  byId("pause").hidden = status.audio === "off" && status.camera === "off";
  byId("pause").ariaPressed = isPaused();
  document.title = isPaused() ? "Pipeup (paused)" : "Pipeup";

  if (isPaused()) showNotice("paused", "Paused: not listening or watching.", ["Resume", () => pause(false)]);
  else clearNotice("paused");
  if (holdsVoice || microphone.state !== "on") clearNotice("voice");
  else showNotice("voice", "Another tab has the voice.", ["Use this tab", listen]);
}

function showSwitch(name, source, state) {
  const button = byId(name);
  button.hidden = source === "off";
  button.ariaChecked = state === "on";
  button.dataset.state = state;
  button.title =
    source === "system" && name !== "voice" ? "Opened by the app itself: this pauses everything" : "";
  button.querySelector("b").textContent = WORDS[state];
}

function choose(name, value) {
  wanted[name] = value;
  preferences.set(name, value);
  apply();
}

for (const { name, device, setting } of DEVICES) {
  device.addEventListener("change", () => {
    // A refusal is kept, so that the next Start does not ask or complain again.
    if (device.state === "on" || device.refused) preferences.set(name, device.state === "on");
    show();
  });
  byId(name).onclick = () => {
    if (status[setting] === "system") return pause();
    if (device.state === "failed") return device.reopen();
    if (!isPaused()) return choose(name, !wanted[name]);
    for (const each of DEVICES) choose(each.name, each.name === name); // only the one that they asked for
    pause(false);
  };
}
byId("pause").onclick = () => pause();
byId("voice").onclick = () => {
  if (status.audio === "system") send("choose", { name: "silent", value: !status.silent });
  else choose("voice", !wanted.voice);
};

on("status", (event) => {
  status = event;
  if (status.paused) pausing = false;
  apply();
});
on("voice", ({ held }) => {
  holdsVoice = held;
  show();
});
// An app that restarts has forgotten the pause, and must not switch the devices back on.
on("disconnected", () => {
  pausing = isPaused();
  show();
});
on("connected", () => pausing && send("choose", { name: "paused", value: true }));
