// One memory on the inspection page, with its source, and ways to correct and erase it.

import { brief, element, patch } from "./dom.js";
import { KINDS, ask, confirmErasure, counted, news, quote, report, tell, when, words } from "./owner.js";

function button(className, label, onclick) {
  return Object.assign(element("button", className, label), { type: "button", onclick });
}

const OWN_WORDS = "The old words leave the record too, with any reply to them and what was learned from them.";
const REACH = {
  correct: {
    user: OWN_WORDS,
    inference: "What you first said stays, as history.",
    outside: "Your words take its place.",
  },
  erase: {
    user: OWN_WORDS,
    inference: "If it came from one thing that you said, that goes too, with any reply that repeats it.",
    outside: "What was learned from it goes too.",
  },
};

function origin({ kind, trust, about }) {
  if (trust === "outside") return "From outside";
  if (trust === "inference") return "Learned";
  return about ? "Corrected by you" : kind === "fact" ? "Your note" : "You said";
}

function description(memory) {
  const { text, time, superseded, replaced_by: heir } = memory;
  const fate = heir ? `Replaced by “${brief(heir, 200)}”` : superseded && "No longer true";
  return [
    words(text),
    ...(fate ? [element("p", "fine fate", fate)] : []),
    element("p", "fine", `${origin(memory)} · ${when(time)}`),
  ];
}

async function sourceOf({ id }) {
  const { entry, sources } = await ask("source", { id });
  const parts = sources.map(({ text, time }) => quote(text, "Learned from", when(time)));
  if (!entry) return parts.length ? parts : [element("p", "fine", "The record has no entry for it.")];
  const text = entry.forgotten ? "(forgotten)" : entry.text || "(off the record)";
  const source = quote(text, KINDS[entry.kind] ?? entry.kind, when(entry.time), `record entry ${entry.seq}`);
  return [source, ...parts.filter((_, i) => sources[i].text !== text)];
}

function memoryCard(memory) {
  const { id, text, trust } = memory;
  const body = element("div", "body");
  const drawer = element("div", "drawer");
  const outcome = Object.assign(element("p", "outcome"), { role: "status" });
  const source = button("quiet", "Source", () => {
    if (!toggle(source)) return;
    report(outcome, "", async () => {
      const parts = await sourceOf(memory);
      if (isOpen(source)) drawer.replaceChildren(...parts);
    });
  });
  const correct = button("quiet", "Correct", () => toggle(correct) && edit());
  const erase = button("quiet", "Erase", async () => {
    if (!(await confirmErasure("Erase this memory?", [quote(text)], REACH.erase[trust], "Erase"))) return;
    report(outcome, "Erasing…", async () => tell("done", `Erased ${counted(await ask("delete", { id }))}.`));
  });
  const isOpen = (opener) => opener.ariaExpanded === "true";

  function toggle(opener) {
    const open = opener?.ariaExpanded === "false";
    for (const each of [source, correct]) each.ariaExpanded = open && each === opener;
    drawer.replaceChildren();
    outcome.textContent = "";
    return open;
  }

  function edit() {
    const box = Object.assign(element("textarea", ""), { value: text, dir: "auto", rows: 2, autocomplete: "off" });
    box.ariaLabel = "The right words";
    const save = button("primary", "Save", () =>
      report(outcome, "Saving…", async () => {
        await ask("correct", { id, text: box.value.toWellFormed() });
        tell("done", "Corrected.");
      }),
    );
    const cancel = button("plain", "Cancel", () => {
      toggle(null);
      correct.focus();
    });
    box.addEventListener("keydown", ({ key }) => key === "Escape" && cancel.click());
    drawer.append(box, element("p", "fine", REACH.correct[trust]), element("div", "actions", save, cancel));
    box.focus();
  }

  toggle(null);
  const tools = Object.assign(element("div", "tools", source, correct, erase), { role: "group" });
  tools.ariaLabel = brief(text, 80);
  const node = element("li", "memory", body, tools, drawer, outcome);
  return {
    update(latest) {
      patch(body, description(latest));
      node.classList.toggle("superseded", latest.superseded);
      return node;
    },
    isEditing: () => isOpen(correct),
    closeSource: () => isOpen(source) && toggle(null),
  };
}

/** The cards of one list. A memory keeps its card from one showing to the next, with whatever is open in it. */
export function cardSet() {
  let cards = new Map();
  news.addEventListener("erasure", () => cards.forEach((card) => card.closeSource()));
  return {
    show(memories) {
      cards = new Map(memories.map((memory) => [memory.id, cards.get(memory.id) ?? memoryCard(memory)]));
      return memories.map((memory) => cards.get(memory.id).update(memory));
    },
    editing: () => [...cards.keys()].filter((id) => cards.get(id).isEditing()),
  };
}
