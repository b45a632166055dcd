// The transcript: what was heard, what was done, what was said and why, and what went wrong.

import { deedCard, outcomeWords, settleUndo } from "./deeds.js";
import { appendBounded, byId, element } from "./dom.js";
import { on, send } from "./link.js";
import { sourcesOf } from "./sources.js";
import { linkToThought } from "./thoughts.js";
import { REASONS, explained } from "./why.js";

const MAX_LINES = 400;
const MAX_ANNOUNCEMENTS = 10;

const list = byId("conversation");
let latest = null; // the utterance that may still grow or be cut
const notNow = Object.assign(element("button", "not-now", "Not now"), { type: "button" }); // there is only one

notNow.onclick = () => {
  send("steer", { name: "not_now" });
  byId("talk").focus();
  notNow.replaceWith(element("p", "remark", "You said not now"));
};

export function bubble(text) {
  return Object.assign(element("p", "bubble", text), { dir: "auto" });
}

function addLine(className, speaker, ...parts) {
  const line = element("li", className, element("span", "unseen", `${speaker}: `), ...parts);
  appendBounded(list, line, MAX_LINES);
  return line;
}

const SHOW = {
  heard({ text, stored }) {
    if (stored === false) addLine("user unsaved", "You", bubble(text), element("p", "remark", "Not saved"));
    else addLine("user", "You", bubble(text));
  },

  did(deed) {
    if (deed.action === "crisis") return; // that moment needs the words alone
    if (deed.action === "undo") settleUndo(deed);
    addLine("deed", outcomeWords(deed.outcome), deedCard(deed));
  },

  say({ utterance, text, written, reason, why, because, sources, thought }) {
    if (latest?.utterance !== utterance) {
      const words = bubble("");
      latest = { utterance, words, line: addLine("companion", "Companion", words), cut: false, sourced: false };
      if (reason !== "reply") {
        const label = [REASONS[reason] ?? reason, why].filter(Boolean).join(" · ");
        latest.line.classList.add("unprompted");
        words.before(explained(label, because));
        if (thought) latest.line.append(linkToThought(thought));
        if (utterance >= 0) latest.line.append(notNow); // not on a line from before a restart
      }
    }
    if (sources?.length && !latest.sourced) {
      latest.sourced = true;
      latest.words.after(sourcesOf(sources));
    }
    if (!latest.cut) latest.words.textContent = `${latest.words.textContent} ${written ?? text}`.trim();
  },

  cut({ utterance, text }) {
    if (latest?.utterance !== utterance || latest.cut) return;
    latest.cut = true;
    latest.words.textContent = text;
    latest.words.after(element("p", "remark", "interrupted"));
  },

  error({ text }) {
    if (list.querySelector(":scope > :last-child .trouble")?.textContent === text) return;
    addLine("error", "Problem", element("p", "trouble", text));
  },
};

function showPartial(text) {
  byId("partial").textContent = text;
  byId("partial").hidden = !text;
}

/** Apart from the list, so that a screen reader gets each new piece once, and no history. */
export function announce({ text, written }) {
  appendBounded(byId("announcer"), element("p", "", written ?? text), MAX_ANNOUNCEMENTS);
}

for (const [type, show] of Object.entries(SHOW)) on(type, show);
on("say", announce);
on("error", announce);
on("did", ({ action, outcome, text, id }) => {
  // A button may have caused these, with no speech to follow.
  if (id) announce({ text: `${text}. Undo is in the conversation.` });
  else if (action === "undo") announce({ text: `${outcomeWords(outcome)}: ${text}` });
});
on("connected", () => (notNow.disabled = false));
on("disconnected", () => (notNow.disabled = true));
on("partial", ({ text }) => showPartial(text));
on("heard", () => showPartial(""));
on("disconnected", () => showPartial(""));
on("history", ({ events }) => {
  list.replaceChildren();
  byId("announcer").replaceChildren(); // it may hold words that were just forgotten
  latest = null;
  for (const event of events) SHOW[event.type]?.(event);
});
