// The settings dialog, and those of its controls that act at once. The rest are in config.js.

import { camera } from "./camera.js";
import { change, showConfig } from "./config.js";
import { byId } from "./dom.js";
import { on, send } from "./link.js";
import { microphone, pushesToTalk } from "./microphone.js";
import { showPushButton } from "./push-to-talk.js";
import { preferences } from "./stored.js";

const dialog = byId("settings");
const web = byId("web");
let status = null;
let usesWeb = false;

function offer(id, offered) {
  byId(id).closest("label").hidden = !offered;
  return byId(id);
}

function showStatus() {
  web.checked = usesWeb;
  if (!status) return;
  offer("pick-microphone", status.audio === "page");
  offer("pick-camera", status.camera === "page");
  offer("push-to-talk", status.audio === "page").checked = pushesToTalk();
  offer("by-name", status.audio !== "off").checked = status.by_name;
  byId("by-name-hint").textContent = `For calls and company: say “${status.name}” first.`;
  offer("pick-voice", status.voices.length).replaceChildren(
    ...status.voices.map((voice) => new Option(spoken(voice), voice, false, voice === status.voice)),
  );
}

/** "en_GB-cori-medium" is "Cori (GB)". */
function spoken(voice) {
  const [, region, first, rest] = voice.match(/^[a-z]+_([A-Z]{2})-(.)([^-]*)-\w+$/) ?? [];
  return region ? `${first.toUpperCase()}${rest} (${region})` : voice;
}

async function showDevices() {
  const found = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  for (const { use } of [microphone, camera]) {
    const picked = preferences.get(`${use.name}.id`, "");
    const options = found
      .filter(({ kind, deviceId }) => kind === `${use.kind}input` && deviceId && deviceId !== "default")
      .map(
        ({ label, deviceId }, i) =>
          new Option(label || `Device ${i + 1}`, deviceId, false, deviceId === picked),
      );
    byId(`pick-${use.name}`).replaceChildren(new Option("Default", ""), ...options);
  }
}

for (const device of [microphone, camera]) {
  byId(`pick-${device.use.name}`).onchange = ({ target }) => {
    preferences.set(`${device.use.name}.id`, target.value);
    if (device.state !== "off") device.reopen();
  };
}
byId("pick-voice").onchange = ({ target }) => send("choose", { name: "voice", value: target.value });
byId("by-name").onchange = ({ target }) => {
  send("choose", { name: "by_name", value: target.checked });
  change({ by_name: target.checked });
};
web.onchange = () => {
  send("steer", { name: "web", value: Number(web.checked) });
  change({ web: web.checked });
};
byId("opening-settings").onclick = () => byId("settings-button").click();
byId("push-to-talk").onchange = ({ target }) => {
  preferences.set("push-to-talk", target.checked);
  showPushButton();
};
byId("settings-close").onclick = () => dialog.close();
byId("settings-button").onclick = () => {
  showStatus();
  showDevices();
  showConfig();
  dialog.showModal();
};
navigator.mediaDevices?.addEventListener("devicechange", showDevices);

on("status", (event) => {
  status = event;
  showStatus();
});
on("agenda", (event) => {
  web.checked = usesWeb = event.web;
  web.disabled = false;
});
on("disconnected", () => (web.disabled = true));
on("error", showStatus); // a refused choice goes back to what is true
