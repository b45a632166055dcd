// A desktop notification when it speaks to a hidden tab. Only the tab that holds the voice gives one.

import { byId } from "./dom.js";
import { on } from "./link.js";
import { clearNotice, showNotice } from "./notices.js";
import { preferences } from "./stored.js";

const GATHER_MS = 600; // an utterance comes in pieces, and its first may be one word

const box = byId("notify");
const permission = () => window.Notification?.permission ?? "denied"; // missing over plain HTTP from afar
const wanted = () => permission() === "granted" && preferences.get("notify", true);
let status = {};
let holdsVoice = false;
let latest = null;

function showSwitch() {
  box.checked = wanted();
  box.disabled = permission() === "denied";
  byId("notify-hint").textContent = box.disabled
    ? "The browser does not allow them for this page."
    : "When it speaks while this tab is hidden.";
}

async function choose(on) {
  clearNotice("notify");
  preferences.set("notify", on);
  if (on) await Notification.requestPermission();
  showSwitch();
}

function notify(line) {
  if (line !== latest || !document.hidden) return;
  if (wanted()) {
    // The system keeps notifications, so nothing off the record goes into one.
    const body = status.off_record ? "Said something off the record." : line.pieces.join(" ");
    line.shown = new Notification(status.name, { body, icon: "/static/icon.svg" });
    line.shown.onclick = () => window.focus();
  } else if (permission() === "default" && !preferences.get("notify.offered", false)) {
    preferences.set("notify.offered", true);
    showNotice("notify", "It spoke while this tab was hidden.", ["Notify me next time", () => choose(true)]);
  }
}

function withdraw() {
  latest?.shown?.close();
}

box.onchange = () => choose(box.checked);
byId("settings-button").addEventListener("click", showSwitch);
document.addEventListener("visibilitychange", () => document.hidden || withdraw());

on("status", (event) => (status = event));
on("voice", ({ held }) => (holdsVoice = held));
on("heard", () => clearNotice("notify"));
on("history", () => {
  withdraw(); // its words may just have been forgotten
  latest = null;
});
on("say", ({ utterance, text, written }) => {
  if (latest?.utterance !== utterance) {
    withdraw();
    latest = { utterance, pieces: [] };
    if (holdsVoice && document.hidden) setTimeout(notify, GATHER_MS, latest);
  }
  latest.pieces.push(written ?? text);
});
