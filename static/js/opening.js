// The screen before Start. It polls, because connecting the socket would set off the greeting.

import { byId } from "./dom.js";
import { showModel, showProgress } from "./readiness.js";
import { wants } from "./switches.js";

const LOADING_POLL_MS = 500;
const READY_POLL_MS = 5000;
const MISSES = 4; // polls: a restart takes fewer

let next;
let misses = 0;

export async function watchOpening() {
  if (byId("opening").hidden) return;
  const status = await fetch("/status")
    .then((answer) => answer.json())
    .catch(() => null);
  misses = status ? 0 : misses + 1;
  const trouble =
    misses < MISSES
      ? (status?.trouble ?? status?.error?.text ?? "")
      : "Pipeup is not answering. If it has stopped, start it again.";
  const line = byId("opening-error");
  if (line.textContent !== trouble) line.textContent = trouble;
  line.hidden = !trouble;
  byId("try-again").hidden = !status?.trouble;
  byId("start").hidden = byId("opening-asks").hidden = Boolean(status?.trouble);
  if (status) {
    byId("just-type").hidden = Boolean(status.trouble) || !asked(status).length;
    byId("opening-asks").textContent = asks(status);
    showProgress(byId("opening-progress"), status);
    showModel(byId("opening-model"), status);
  }
  clearTimeout(next);
  next = setTimeout(watchOpening, status?.ready ? READY_POLL_MS : LOADING_POLL_MS);
}

byId("settings").addEventListener("close", watchOpening); // it may be restarting

function asked({ audio, camera }) {
  return [audio === "page" && "microphone", camera === "page" && "camera"].filter(wants);
}

function asks({ audio, camera }) {
  const devices = asked({ audio, camera });
  if (devices.length)
    return `Start asks for your ${devices.join(" and ")}. Sound and pictures are never stored.`;
  return audio === "off" && camera === "off" ? "Text only: no microphone or camera is used." : "";
}
