// The "off the record" switch. It shows only what the app has confirmed.

import { byId } from "./dom.js";
import { on, send } from "./link.js";
import { clearNotice, showNotice } from "./notices.js";

let offRecord = false;
let insisting = false; // an app that restarts has forgotten, and must not start saving unasked

function choose(value) {
  insisting &&= value;
  send("choose", { name: "off_record", value });
}

byId("off-record").onclick = () => choose(!offRecord);
on("status", (status) => {
  offRecord = status.off_record;
  if (offRecord) insisting = false;
  byId("off-record").ariaPressed = offRecord;
  byId("text").placeholder = offRecord ? "Write off the record" : "Write a message";
  if (!offRecord) return clearNotice("off-record");
  showNotice("off-record", "Off the record: nothing said now is saved.", ["Save again", () => choose(false)]);
});
on("disconnected", () => (insisting ||= offRecord));
on("connected", () => insisting && choose(true));
