// Forgetting some words: each match has a tick, and only the ticked ones go.

import { byId, element } from "./dom.js";
import { clearSearch } from "./memory.js";
import { ask, confirmErasure, counted, report, some, tell, when } from "./owner.js";

const WHO = { you: "You said", companion: "It said", note: "It kept" };

function matchRow({ key, text, time, who, whole }) {
  const tick = Object.assign(element("input", ""), { type: "checkbox", value: key, checked: whole });
  const about = element("span", "fine", [WHO[who], when(time)].filter(Boolean).join(" · "));
  const words = Object.assign(element("span", "words", text), { dir: "auto" });
  return element("label", "match", tick, element("span", "", words, about));
}

function matchList({ matches, more }) {
  const part = (title, rows) => (rows.length ? [element("h3", "", title), ...rows.map(matchRow)] : []);
  const { whole = [], inside = [] } = Object.groupBy(matches, (match) => (match.whole ? "whole" : "inside"));
  const rest = `${some(more, "more match is", "more matches are")} not listed. Of those, whole words go too, and the rest stay.`;
  return element(
    "div",
    "",
    more ? element("p", "fine", rest) : "",
    ...part("With those words", whole),
    ...part("Only inside a longer word", inside),
  );
}

/** The keys that were ticked, or none if the answer was to keep everything. */
async function chooseAmong(found) {
  const list = matchList(found);
  const ticked = () => [...list.querySelectorAll(":checked")].map(({ value }) => value);
  const answer = confirmErasure("Forget these?", [list], found.reach, "Forget for good");
  list.onchange = () => {
    byId("confirm-title").textContent = `Forget ${ticked().length} of ${some(found.matches.length, "match", "matches")}?`;
    byId("confirm-yes").disabled = !ticked().length;
  };
  list.onchange();
  return (await answer) ? ticked() : [];
}

byId("forget").onsubmit = (event) => {
  event.preventDefault();
  const text = byId("unwanted").value.toWellFormed();
  report(byId("forgot"), "Looking…", async () => {
    const found = await ask("matching", { text });
    if (!found.matches.length) return "Nothing matches.";
    const keys = await chooseAmong(found);
    if (!keys.length) return "Nothing was erased.";
    byId("forgot").textContent = "Forgetting…";
    const erased = await ask("forget", { text, keys });
    byId("unwanted").value = "";
    tell("done", "");
    await clearSearch();
    return `Forgot ${counted(erased)}.`;
  });
};
byId("to-forget").onclick = () => byId("unwanted").focus();
