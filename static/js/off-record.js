// The "off the record" switch. It shows what the app has confirmed or, while that is away, what it will be told.

import { byId } from "./dom.js";
import { isOpen, on, send } from "./link.js";
import { clearNotice, showNotice } from "./notices.js";

let confirmed = false;
let wanted = null; // a choice that the app has yet to confirm

export const isOffRecord = () => wanted ?? confirmed;

const shown = () => (isOpen() ? confirmed : isOffRecord());

function show() {
  byId("off-record").ariaPressed = shown();
  byId("text").placeholder = shown() ? "Write off the record" : "Write a message";
  if (!shown()) return clearNotice("off-record");
  showNotice("off-record", "Off the record: nothing said now is saved.", ["Save again", () => choose(false)]);
}

function choose(value) {
  wanted = value;
  send("choose", { name: "off_record", value });
  if (!isOpen()) show();
}

byId("off-record").onclick = () => choose(!shown());
on("status", (status) => {
  confirmed = status.off_record;
  if (confirmed === wanted) wanted = null;
  show();
});
on("disconnected", () => {
  if (isOffRecord()) wanted = true; // an app that restarts has forgotten, and must not start saving unasked
  show();
});
on("connected", () => wanted === null || choose(wanted));
