// Start. Each module subscribes to the socket's events that it needs.

import "./agenda.js";
import "./composer.js";
import "./conversation.js";
import "./here.js";
import "./keys.js";
import "./manner.js";
import "./notify.js";
import "./off-record.js";
import "./presence.js";
import "./question.js";
import "./settings.js";
import "./starters.js";
import { unlockChime } from "./chime.js";
import { restart } from "./config.js";
import { byId } from "./dom.js";
import { connect, on } from "./link.js";
import { clearNotice, showNotice } from "./notices.js";
import { watchOpening } from "./opening.js";
import { unlock } from "./player.js";
import { showModel, showProgress } from "./readiness.js";
import { typeOnly } from "./switches.js";

let loading = { ready: false, progress: null };

function showLoading(change) {
  loading = { ...loading, ...change };
  showProgress(byId("progress"), loading);
}

on("progress", (progress) => showLoading({ progress }));
on("status", (status) => {
  clearNotice("link");
  showLoading(status.ready ? { ready: true, progress: null } : { ready: false, trouble: status.trouble });
  if (!status.trouble) clearNotice("trouble");
  else showNotice("trouble", status.trouble, ["Change it", () => byId("settings-button").click()]);
  showModel(byId("model"), status);
});
on("disconnected", ({ reason }) => {
  showNotice("link", reason || "The connection to Pipeup was lost. Reconnecting…", null);
});

function start() {
  byId("opening").hidden = true;
  byId("app").hidden = false;
  byId("text").focus();
  unlock();
  unlockChime();
  connect();
}

byId("start").onclick = start;
byId("just-type").onclick = () => {
  start();
  typeOnly();
};
byId("try-again").onclick = restart;

history.replaceState(null, "", location.pathname); // a token is in its cookie by now
watchOpening();
