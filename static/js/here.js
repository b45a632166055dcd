// A click or a key shows that the user is here, even if the camera cannot see them.

import { on, send } from "./link.js";

const AT_MOST_EVERY_MS = 10_000;

let touchedAt = -Infinity;
let sentAt = -Infinity;

function report() {
  sentAt = performance.now();
  send("here");
}

for (const type of ["pointerdown", "keydown"])
  addEventListener(type, () => {
    touchedAt = performance.now();
    if (touchedAt - sentAt > AT_MOST_EVERY_MS) report();
  });
on("connected", () => performance.now() - touchedAt < AT_MOST_EVERY_MS && report()); // Start comes before the socket
