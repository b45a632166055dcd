// The text box.

import { byId } from "./dom.js";
import { send } from "./link.js";
import { clearNotice, showNotice } from "./notices.js";
import { post } from "./outbox.js";

const MAX_CHARACTERS = 8000; // the app's limit
const TYPING_MS = 1000; // often enough for the app to know not to butt in

const box = byId("text");
let typedAt = -Infinity;

function fit() {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
}

box.oninput = ({ timeStamp }) => {
  fit();
  if (timeStamp - typedAt < TYPING_MS) return;
  typedAt = timeStamp;
  send("typing");
};

box.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  box.form.requestSubmit();
};

box.form.onsubmit = (event) => {
  event.preventDefault();
  const text = box.value
    .toWellFormed()
    .replace(/^[\s\x1c-\x1f\x85]+/, "")
    .trim(); // as Python strips
  if (!text) return;
  if ([...text].length > MAX_CHARACTERS) {
    return showNotice(
      "text",
      `That is over ${MAX_CHARACTERS.toLocaleString("en")} characters. Send it in parts.`,
    );
  }
  if (!post(text))
    return showNotice("text", "Too many messages are waiting. Send this one when they have gone.");
  clearNotice("text");
  box.value = "";
  fit();
  byId("talk").scrollTop = 0; // the end, in a reversed column
};
