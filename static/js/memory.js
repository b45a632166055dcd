// The Memory tab: its search, its shelves and what its dreams wrote, kept up to date.

import { arrange, byId, element, patch } from "./dom.js";
import { showGraph } from "./graph.js";
import { cardSet } from "./memory-card.js";
import { ask, news, quote, some, when } from "./owner.js";
import { shelf } from "./shelf.js";

const shelves = Object.fromEntries(["facts", "history", "said"].map((name) => [name, shelf(name, refresh)]));
const closest = cardSet();
let query = "";
let outcome = ""; // of the last correction or erasure, until the next search
let looks = 0;
let stale = false;

const eachShelf = (read) => Object.fromEntries(Object.entries(shelves).map(([name, each]) => [name, read(each)]));

function say(text, trouble = false) {
  patch(byId("found"), [new Text(text)]); // a screen reader hears it only if it differs
  byId("found").classList.toggle("trouble", trouble);
}

function showDreams({ summary, descriptions }) {
  patch(byId("summary"), summary ? [new Text(summary)] : []);
  const versions = descriptions.map(({ text, time }, i) =>
    element("li", "", quote(text, i === descriptions.length - 1 ? "Current" : "Earlier", when(time))),
  );
  patch(byId("descriptions"), versions.reverse());
}

function tally({ facts, history, said }) {
  const total = facts.total + history.total + said.total;
  if (query) return total ? `${some(total, "memory has", "memories have")} those words.` : "No memory has those words.";
  if (!total) return "Nothing is remembered yet.";
  return facts.total ? "" : "No facts yet. It writes them down in quiet moments.";
}

async function refresh() {
  stale = false;
  const look = ++looks;
  const wanted = { text: query, pages: eachShelf((each) => each.page()), keep: eachShelf((each) => each.editing()) };
  const answers = await Promise.all([ask("browse", wanted), ask("life"), ask("graph")]).catch((error) => error);
  if (look !== looks) return; // a later look has taken over
  stale ||= answers instanceof Error;
  if (answers instanceof Error) return say(answers.message, true);
  const editing = eachShelf((each) => each.editing());
  if (JSON.stringify(editing) !== JSON.stringify(wanted.keep)) return refresh(); // one was begun meanwhile
  const [found, life, graph] = answers;
  const focused = document.activeElement;
  for (const [name, each] of Object.entries(shelves)) each.show(found[name]);
  arrange(byId("closest").querySelector("ol"), closest.show(found.closest));
  byId("closest").hidden = !found.closest.length;
  showDreams(life);
  showGraph(graph);
  say(`${outcome} ${tally(found)}`.trim());
  if (!focused.isConnected) byId("found").focus({ preventScroll: true });
}

async function search(text) {
  [query, outcome] = [text.trim().toWellFormed(), ""];
  eachShelf((each) => each.rewind());
  await refresh();
  if (query) byId("history").open = true; // or a match would be counted, and not seen
}

/** A large memory is slow to list, so what is only new waits until someone can see it. */
export function watchMemory() {
  if (stale && !byId("memory-tab").hidden && !document.hidden) refresh();
}

export function clearSearch() {
  byId("query").value = "";
  return search("");
}

byId("search").onsubmit = (event) => {
  event.preventDefault();
  search(byId("query").value);
};
byId("query").oninput = ({ target }) => target.value || search("");
document.addEventListener("visibilitychange", watchMemory);
news.addEventListener("memory", () => {
  stale = true;
  watchMemory();
});
news.addEventListener("erasure", refresh);
news.addEventListener("trouble", ({ detail }) => say(detail, true));
news.addEventListener("done", ({ detail }) => (outcome = detail));
