// The card that asks for a yes, one question at a time. It never takes the focus.

import { announce } from "./conversation.js";
import { brief, byId } from "./dom.js";
import { on, send } from "./link.js";
import { notifyOfQuestion } from "./notify.js";

const ARM_MS = 800; // longer than a double click, whose second half must not allow the next question

const [card, words, allow] = ["question", "question-text", "allow"].map(byId);
let shown = null;
let arming = null;

/** These characters could make a command or a path read as another. */
const unmasked = (text) => text.replace(/\p{Bidi_Control}/gu, (c) => `‹U+${c.charCodeAt().toString(16)}›`);

function disarm() {
  if (card.contains(document.activeElement)) byId("talk").focus();
  allow.disabled = true;
  clearTimeout(arming);
  arming = setTimeout(() => (allow.disabled = false), ARM_MS);
}

function show([first, ...others]) {
  byId("question-others").textContent = others.length ? `${others.length} more after this` : "";
  if (first?.id === shown?.id && first?.text === shown?.text) return;
  shown = first;
  disarm();
  card.hidden = !first;
  words.textContent = unmasked(first?.text ?? "");
  words.scrollTop = 0;
  byId("question-long").hidden = words.scrollHeight <= words.clientHeight;
  const call = first && `Needs your yes: ${brief(words.textContent, 300)}`;
  notifyOfQuestion(call);
  if (call) announce({ text: `${call} Allow and Refuse are just before the message box.` });
}

allow.onclick = byId("refuse").onclick = ({ currentTarget }) => {
  send("steer", { name: currentTarget.id, value: shown.id });
  disarm();
};
on("agenda", ({ questions }) => show(questions));
on("history", () => show([]));
on("disconnected", () => show([]));
