// The cards that say what it did, in the conversation, and their Undo buttons.

import { byId, element, icon, singly } from "./dom.js";
import { isOpen, on, send } from "./link.js";

// Each has its own shape, so that none depends on colour.
const STATES = {
  done: { words: "Done", path: "M5 12.5l4.5 4.5L19 7.5" },
  asked: { words: "Asked", path: "M8 8.5a4 4 0 1 1 6 3.5c-1.3.8-2 1.5-2 3M12 19.5h.01" },
  failed: { words: "Not done", path: "M7 7l10 10M17 7 7 17" },
  undone: { words: "Undone", path: "M9 5 4.5 9.5 9 14M4.5 9.5H15a4.5 4.5 0 0 1 0 9h-4" },
};

const all = (selector) => [...byId("conversation").querySelectorAll(selector)];
const enableUndo = () => all(".undo").forEach((button) => (button.disabled = !isOpen()));

function undoButton(card, id, text) {
  const button = Object.assign(element("button", "undo", "Undo"), { type: "button", disabled: !isOpen() });
  button.ariaLabel = `Undo: ${text}`;
  button.onclick = singly(() => {
    send("steer", { name: "undo", value: id });
    card.focus(); // the button is about to go
    button.disabled = true;
  });
  return button;
}

/** What a screen reader hears before the text. */
export const outcomeWords = (outcome) => STATES[outcome].words;

export function deedCard({ action, outcome, text, id }) {
  const state = action === "undo" && outcome === "done" ? "undone" : outcome;
  const words = Object.assign(element("span", "what", text), { dir: "auto" });
  const card = element("div", `card ${outcome}`, icon(STATES[state].path), words);
  if (outcome === "failed") card.append(Object.assign(element("b", "", outcomeWords(outcome)), { ariaHidden: true }));
  if (id) {
    card.dataset.id = id;
    card.tabIndex = -1;
    card.append(undoButton(card, id, text));
  }
  return card;
}

/** Brings the earlier cards up to date with an undo. */
export function settleUndo({ outcome, undid = [] }) {
  if (outcome !== "done") enableUndo(); // it does not say which was refused
  for (const card of all(".card:has(.undo)")) {
    if (!undid.includes(card.dataset.id)) continue;
    if (card.contains(document.activeElement)) card.focus();
    card.className = "card undone";
    card.querySelector(".icon").replaceWith(icon(STATES.undone.path));
    card.querySelector(".undo").replaceWith(element("b", "", STATES.undone.words));
  }
}

on("disconnected", enableUndo); // on reconnecting, `history` draws them anew
