// One memory on the inspection page, with its source, and ways to correct and delete it.

import { element } from "./dom.js";
import { KINDS, ask, confirmErasure, counted, quote, report, when, words } from "./owner.js";

const TRUST = { user: "Your own words", inference: "Its own inference", outside: "From outside" };

function button(className, label, onclick) {
  return Object.assign(element("button", className, label), { type: "button", onclick });
}

function reach({ trust }) {
  return trust === "user"
    ? "The old words leave the record too, with any reply to them and what was learned from them."
    : "The words that it came from stay.";
}

async function sourceOf({ id }) {
  const { entry, sources } = await ask("source", { id });
  const parts = sources.map(({ text, time }) => quote(text, "Inferred from", when(time)));
  if (!entry) return [...parts, element("p", "fine", "The record has no entry for it.")];
  const text = entry.forgotten ? "(forgotten)" : entry.text || "(off the record)";
  const source = quote(text, KINDS[entry.kind] ?? entry.kind, when(entry.time), `record entry ${entry.seq}`);
  return [source, ...parts.filter((_, i) => sources[i].text !== text)];
}

/** `changed` is given a few words on what was done. */
export function memoryCard(memory, changed) {
  const { id, text } = memory;
  const drawer = element("div", "drawer");
  const outcome = Object.assign(element("p", "outcome"), { role: "status" });
  const source = button("quiet", "Source", () => {
    if (toggle(source)) report(outcome, "", async () => drawer.replaceChildren(...(await sourceOf(memory))));
  });
  const correct = button("quiet", "Correct", () => toggle(correct) && edit());
  const remove = button("quiet", "Delete", async () => {
    if (!(await confirmErasure("Delete this memory?", [quote(text)], reach(memory), "Delete"))) return;
    report(outcome, "Deleting…", async () => changed(`Erased ${counted(await ask("delete", { id }))}.`));
  });

  function toggle(opener) {
    const open = opener?.ariaExpanded === "false";
    for (const each of [source, correct]) each.ariaExpanded = open && each === opener;
    drawer.replaceChildren();
    outcome.textContent = "";
    return open;
  }

  function edit() {
    const box = Object.assign(element("textarea", ""), { value: text, dir: "auto", rows: 3 });
    box.ariaLabel = "The right words";
    const save = button("primary", "Save", () =>
      report(outcome, "Saving…", async () => {
        await ask("correct", { id, text: box.value.toWellFormed() });
        await changed("Corrected.");
      }),
    );
    const cancel = button("plain", "Cancel", () => {
      toggle(null);
      correct.focus();
    });
    box.onkeydown = ({ key }) => key === "Escape" && cancel.click();
    drawer.append(box, element("p", "fine", reach(memory)), element("div", "actions", save, cancel));
    box.focus();
  }

  toggle(null);
  const about = element(
    "p",
    "about fine",
    element("span", `tag ${memory.trust}`, TRUST[memory.trust]),
    ...(memory.superseded ? [element("span", "tag", "Superseded")] : []),
    element("span", "", `${KINDS[memory.kind]} · ${when(memory.time)}`),
  );
  const foot = element("div", "foot", about, element("div", "", source, correct, remove));
  return element("li", memory.superseded ? "card superseded" : "card", words(text), foot, drawer, outcome);
}
