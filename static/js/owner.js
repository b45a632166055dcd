// What the parts of the inspection page share: asking the app, reporting, and confirming an erasure.

import { byId, element } from "./dom.js";
import { request } from "./request.js";

let open = {};

/**
 * "memory": it differs from what is shown. "erasure": words are gone, and must go from the page.
 * "done": this page corrected or erased something. "trouble": the app does not answer. These two have a line to show.
 */
export const news = new EventTarget();
export const tell = (type, detail) => news.dispatchEvent(new CustomEvent(type, { detail }));

/** Until a part is known to be open it asks that first, since a browser logs each refusal as an error. */
export async function ask(route, body) {
  const part = route === "mind" ? "mind" : "memory";
  if (!open[part]) open = await request("/inspect/open");
  if (!open[part]) throw Object.assign(new Error("Pipeup is still starting."), { status: 503 });
  return request(`/inspect/${route}`, body).catch((error) => {
    open = {};
    throw error;
  });
}

/** Shows `meanwhile` in `line`, then the words that `work` gives, or why it failed. */
export async function report(line, meanwhile, work) {
  line.classList.remove("trouble");
  line.textContent = meanwhile;
  try {
    line.textContent = (await work()) ?? "";
  } catch (error) {
    line.textContent = error.message;
    line.classList.add("trouble");
  }
}

export function confirmErasure(title, parts, reach, verb) {
  const dialog = byId("confirm");
  byId("confirm-title").textContent = title;
  byId("confirm-list").replaceChildren(...parts);
  byId("confirm-reach").textContent = `${reach} This cannot be undone.`;
  byId("confirm-yes").textContent = verb;
  byId("confirm-yes").onclick = () => dialog.close("yes");
  byId("confirm-no").onclick = () => dialog.close();
  byId("confirm-yes").disabled = false;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      byId("confirm-list").replaceChildren();
      resolve(dialog.returnValue === "yes");
    };
  });
}

export function when(time) {
  const date = new Date(time);
  return isNaN(date) ? "" : date.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

export const words = (text) => Object.assign(element("p", "words", text), { dir: "auto" });

/** Some words, under a line that says what they are. */
export const quote = (text, ...about) =>
  element("div", "quote", element("p", "fine", about.filter(Boolean).join(" · ")), words(text));

export const some = (count, one, many) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

export const counted = ({ entries, memories }) =>
  `${some(entries, "record entry", "record entries")} and ${some(memories, "memory", "memories")}`;

export const KINDS = {
  summary: "Summary",
  description: "Self-description",
  heard: "You said",
  say: "It said",
  cut: "It said, until interrupted",
  did: "It did",
  thought: "It thought",
  held: "It held back",
  facts: "It noted",
  recalled: "It recalled",
  imported: "Notes you added",
  corrected: "Your correction",
};
