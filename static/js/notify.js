// A desktop notification when it speaks or asks in a hidden tab, or reminds in one without the focus.
// Only the tab that holds the voice gives one.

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
let question = null;
const pending = new Set(); // lines whose notification is coming or on show
const missed = (line) => document.hidden || (line.reminder && !document.hasFocus());

function showSwitch() {
  box.checked = wanted();
  box.disabled = permission() === "denied";
  byId("notify-hint").textContent = box.disabled
    ? "The browser does not allow them for this page."
    : "When it speaks or asks while this tab is hidden, and for reminders.";
}

async function choose(on) {
  clearNotice("notify");
  preferences.set("notify", on);
  if (on) await Notification.requestPermission();
  showSwitch();
}

function notify(line) {
  if (!pending.has(line) || !missed(line)) return;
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

function begin(line) {
  if (holdsVoice && missed(line)) {
    pending.add(line);
    setTimeout(notify, GATHER_MS, line);
  }
  return line;
}

function withdraw(line) {
  line?.shown?.close();
  pending.delete(line);
}

/** Replaces the last question's notification, or with no text withdraws it. */
export function notifyOfQuestion(text) {
  withdraw(question);
  question = text && begin({ pieces: [text] });
}

box.onchange = () => choose(box.checked);
byId("settings-button").addEventListener("click", showSwitch);
document.addEventListener("visibilitychange", () => document.hidden || pending.forEach(withdraw));
addEventListener("focus", () => pending.forEach(withdraw));

on("status", (event) => (status = event));
on("voice", ({ held }) => (holdsVoice = held));
on("heard", () => clearNotice("notify"));
on("history", () => {
  pending.forEach(withdraw); // their words may just have been forgotten
  latest = null;
});
on("say", ({ utterance, text, written, reason }) => {
  if (latest?.utterance !== utterance) {
    if (!latest?.reminder) withdraw(latest); // a reminder stays until it is seen
    latest = begin({ utterance, pieces: [], reminder: reason === "reminder" });
  }
  latest.pieces.push(written ?? text);
});
