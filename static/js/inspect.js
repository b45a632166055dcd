// The inspection page. It opens no socket, so looking at it is not taken for company.

import "./forget.js";
import { watchChanges } from "./changes.js";
import { byId } from "./dom.js";
import { watchMemory } from "./memory.js";
import { clearMind, watchMind } from "./mind.js";
import { ask, news, report } from "./owner.js";
import { clearWitness, watchWitness } from "./witness.js";

async function showLife() {
  const { life } = await ask("life").catch(() => ({})); // the tab itself says what is wrong
  if (life) byId("life").textContent = `With you since ${new Date(life.born).toLocaleDateString([], { dateStyle: "long" })}`;
}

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
  clearMind();
  clearWitness();
  watchMind();
  watchMemory();
  watchWitness();
}

news.addEventListener("memory", () => byId("life").textContent || showLife());
news.addEventListener("erasure", () => {
  byId("confirm").close(); // it may quote what has just gone
  byId("sure").close();
  showTab();
});
addEventListener("hashchange", showTab);
showTab();
watchChanges();
