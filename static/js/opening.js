// The screen before Start. It polls, because connecting the socket would set off the greeting.

import { byId } from "./dom.js";
import { showModel, showProgress } from "./readiness.js";

const LOADING_POLL_MS = 500;
const READY_POLL_MS = 5000;

export async function watchOpening() {
  if (byId("opening").hidden) return;
  const status = await fetch("/status")
    .then((answer) => answer.json())
    .catch(() => null);
  const trouble = status
    ? (status.error?.text ?? "")
    : "Pipeup is not answering. Start it again from the terminal.";
  const line = byId("opening-error");
  if (line.textContent !== trouble) line.textContent = trouble;
  line.hidden = !trouble;
  if (status) {
    byId("opening-asks").textContent = asks(status);
    showProgress(byId("opening-progress"), status);
    showModel(byId("opening-model"), status);
  }
  setTimeout(watchOpening, status?.ready ? READY_POLL_MS : LOADING_POLL_MS);
}

function asks({ audio, camera }) {
  const devices = [audio === "page" && "microphone", camera === "page" && "camera"].filter(Boolean);
  if (devices.length)
    return `Start asks for your ${devices.join(" and ")}. Sound and pictures are never stored.`;
  return audio === "off" && camera === "off" ? "Text only: no microphone or camera is used." : "";
}
