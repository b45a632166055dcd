// Tells the inspection page when the memory changes. It asks even while hidden, so that forgotten words go.

import { ask, news, tell } from "./owner.js";

const POLL_MS = 1000;

let seen = {};
let timer = null;
let looks = 0;

export async function watchChanges() {
  clearTimeout(timer);
  const look = ++looks;
  const now = await ask("changes").catch((error) => error);
  if (look !== looks) return; // a later look has taken over
  timer = setTimeout(watchChanges, POLL_MS);
  if (now instanceof Error) {
    seen.memory = null; // so that all is shown afresh once it answers
    return tell("trouble", now.message);
  }
  if (seen.erasure && now.erasure !== seen.erasure) tell("erasure");
  else if (now.memory !== seen.memory) tell("memory");
  seen = now;
}

news.addEventListener("done", watchChanges);
document.addEventListener("visibilitychange", watchChanges);
