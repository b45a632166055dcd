// One line for each thing that is wrong or waiting, above the text box.

import { byId, element } from "./dom.js";

const shown = new Map();

/** `action` is a label and a function; null leaves the line without a button. */
export function showNotice(key, text, action = ["Dismiss", () => clearNotice(key)]) {
  if (shown.get(key)?.firstChild.textContent === text) return;
  clearNotice(key);
  const notice = element("div", "notice", element("p", "", text));
  if (action) {
    const button = element("button", "", action[0]);
    button.onclick = action[1];
    notice.append(button);
  }
  shown.set(key, notice);
  byId("notices").append(notice);
}

export function clearNotice(key) {
  if (shown.get(key)?.contains(document.activeElement)) byId("talk").focus();
  shown.get(key)?.remove();
  shown.delete(key);
}
