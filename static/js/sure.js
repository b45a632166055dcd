// Asks before a click does what cannot be undone.

import { byId } from "./dom.js";

export function sure(title, text, yes) {
  const dialog = byId("sure");
  byId("sure-title").textContent = title;
  byId("sure-text").textContent = text;
  byId("sure-yes").textContent = yes;
  byId("sure-yes").onclick = () => dialog.close("yes");
  byId("sure-no").onclick = () => dialog.close();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      byId("sure-text").textContent = ""; // its words may be forgotten later
      resolve(dialog.returnValue === "yes");
    };
  });
}
