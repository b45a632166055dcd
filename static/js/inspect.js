// The inspection page. It opens no socket, so looking at it is not taken for company.

import { byId, element } from "./dom.js";
import { showGraph } from "./graph.js";
import { memoryCard } from "./memory-card.js";
import { watchMind } from "./mind.js";
import { KINDS, ask, confirmErasure, counted, quote, report, some, when } from "./owner.js";
import { watchWitness } from "./witness.js";

const RETRY_MS = 1500; // while the app is opening its memory

let searches = 0;

async function showLife() {
  const { life, summary, descriptions } = await ask("life");
  byId("life").textContent = life ? `Life ${life.id} · born ${when(life.born)}` : "";
  byId("summary").textContent = summary;
  const versions = descriptions.map(({ text, time }, i) =>
    element("li", "", quote(text, i === descriptions.length - 1 ? "Current" : "Earlier", when(time))),
  );
  byId("descriptions").replaceChildren(...versions.reverse());
}

async function showMemories() {
  const [text, search] = [byId("query").value.trim().toWellFormed(), ++searches];
  const found = await ask("search", { text });
  if (search !== searches) return byId("found").textContent; // a later search has taken over
  byId("memories").replaceChildren(...found.map((memory) => memoryCard(memory, changed)));
  if (!found.length) return text ? "No memory matches." : "Nothing is remembered yet.";
  return `${some(found.length, "memory", "memories")}, the ${text ? "closest" : "newest"} first.`;
}

function refresh(news = "") {
  return report(byId("found"), "Looking…", async () => {
    await showLife().catch((error) => {
      if (error.status === 503) setTimeout(refresh, RETRY_MS);
      throw error;
    });
    const [found] = await Promise.all([showMemories(), showGraph(changed)]);
    return `${news} ${found}`.trim();
  });
}

async function changed(news) {
  await refresh(news);
  byId("found").focus(); // the button that was pressed is gone
}

function preview(found) {
  return Object.entries({ entries: "In the record", memories: "In memory" }).flatMap(([name, title]) => {
    const shown = found.shown[name].map(({ text, kind, time, earlier }) =>
      quote(text, KINDS[kind] ?? kind, when(time), earlier && "an earlier life"),
    );
    const more = found[name] - shown.length;
    if (more) shown.push(element("p", "fine", `and ${more.toLocaleString("en")} more`));
    return shown.length ? [element("h3", "", title), ...shown] : [];
  });
}

byId("search").onsubmit = (event) => {
  event.preventDefault();
  refresh();
};
byId("query").oninput = ({ target }) => target.value || refresh();

byId("forget").onsubmit = (event) => {
  event.preventDefault();
  const text = byId("unwanted").value.toWellFormed();
  report(byId("forgot"), "Looking…", async () => {
    const found = await ask("matching", { text });
    if (!found.entries && !found.memories) return "Nothing matches.";
    if (!(await confirmErasure(`Forget ${counted(found)}?`, preview(found), found.reach, "Forget for good"))) {
      return "Nothing was erased.";
    }
    byId("forgot").textContent = "Forgetting…";
    const erased = await ask("forget", { text });
    byId("unwanted").value = byId("query").value = "";
    await refresh();
    return `Forgot ${counted(erased)}.`;
  });
};

byId("verify").onclick = () =>
  report(byId("verdict"), "Verifying…", async () => {
    const { ok, message } = await ask("verify");
    if (!ok) throw new Error(message);
    return message;
  });
byId("export").onclick = () => {
  byId("downloads").hidden = !byId("downloads").hidden;
  byId("export").ariaExpanded = !byId("downloads").hidden;
};

function showTab() {
  const tabs = [...byId("tabs").children];
  const current = tabs.find(({ hash }) => hash === location.hash) ?? tabs[0];
  for (const tab of tabs) {
    tab.ariaCurrent = tab === current ? "page" : null;
    byId(`${tab.hash.slice(1)}-tab`).hidden = tab !== current;
  }
  watchMind();
  watchWitness();
  if (current.hash === "#memory") refresh();
  else showLife().catch(() => {}); // the tab itself says what is wrong
}

addEventListener("hashchange", showTab);
showTab();
