// Four ways to begin, until the user has said something. What they send is a request, never a fact.

import { byId } from "./dom.js";
import { on } from "./link.js";
import { microphone } from "./microphone.js";
import { clearNotice, showNotice } from "./notices.js";
import { post } from "./outbox.js";
import { request } from "./request.js";
import { typeOnly } from "./switches.js";

const WORK = "Stay quiet for 50 minutes. Check on me in 25 minutes. Check on me in 50 minutes.";
const ALOUD = "Stop me when I talk for over a minute.";
const IN_WRITING = "Stop me when I say “basically”."; // typed words take no time
const POLL_MS = 1000; // while the model reads the turn

const rule = () => (microphone.state === "on" ? ALOUD : IN_WRITING);
const showRule = () => (byId("rehearse").querySelector("small").textContent = rule().slice(0, -1));
let begun = false;

function begin(inviting = false) {
  begun = true;
  byId("starters").hidden = true;
  byId("invitation").hidden = !inviting;
}

/** The invitation made a promise, so the page says whether it was really kept as a follow-up. */
async function readBack() {
  let mind;
  while ((mind = await request("/inspect/mind")).reading) await new Promise((go) => setTimeout(go, POLL_MS));
  const plan = mind.standing.findLast(({ kind }) => kind === "follow_up");
  showNotice("worry", plan?.text ?? "That was not kept as a follow-up. “Remind me…” with a time is surer.");
}

function offer(id, act) {
  byId(id).onclick = () => {
    begin(id === "worry");
    byId("text").focus();
    act();
  };
}

offer("work-spell", () => post(WORK));
offer("rehearse", () => post(`Let me rehearse. ${rule()}`));
offer("worry", () => byId("announcer").replaceChildren(byId("invitation").textContent));
offer("text-chat", typeOnly);

showRule();
microphone.addEventListener("change", showRule);
on("heard", () => {
  if (!byId("invitation").hidden)
    readBack().catch(() => {}); // a lost connection has its own notice
  else clearNotice("worry");
  begin();
});
on("history", ({ events }) => {
  clearNotice("worry"); // its words may just have been forgotten
  if (events.some(({ type }) => type === "heard")) begin();
});
// Only once it is ready, since earlier talk is restored while it loads.
on("status", ({ ready }) => (byId("starters").hidden = begun || !ready));
