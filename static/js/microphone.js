// Sends the microphone as 16-bit PCM: all the time, or only while the push-to-talk key is down.

import { Device } from "./device.js";
import { on, send, sendSound } from "./link.js";
import { preferences } from "./stored.js";

const RELEASE_MS = 150; // people let go of the key during their last syllable

let context = null;
let ready = false;
let held = false;
let releaseTimer;

export const microphone = new Device({
  name: "microphone",
  kind: "audio",
  constraints: { echoCancellation: true, noiseSuppression: true, autoGainControl: true, channelCount: 1 },
  attach,
  detach,
});

export const pushesToTalk = () => preferences.get("push-to-talk", false);

async function attach(stream) {
  const own = (context = new AudioContext()); // at its default rate: Firefox refuses any other
  await own.audioWorklet.addModule(new URL("microphone-worklet.js", import.meta.url));
  if (own !== context) return;
  const framer = new AudioWorkletNode(own, "framer", {
    numberOfOutputs: 0,
    channelCount: 1,
    channelCountMode: "explicit",
  });
  framer.port.onmessage = ({ data }) => {
    if (own === context && ready && (held || !pushesToTalk())) sendSound(data);
  };
  own.createMediaStreamSource(stream).connect(framer);
  listen();
  await own.resume(); // it is not "on" until sound flows, which in Firefox needs a working speaker too
}

function detach() {
  context?.close();
  context = null;
  held = false;
  send("mute");
}

/** Makes this page the one that hears and speaks. */
export function listen() {
  if (context) send("listen", { rate: context.sampleRate });
}

export function hold(down) {
  clearTimeout(releaseTimer);
  if (down && !held) listen();
  if (down) setHeld(true);
  else releaseTimer = setTimeout(setHeld, RELEASE_MS, false);
}

function setHeld(now) {
  if (held !== now) send("hold", { held: now });
  held = now;
}

on("status", (status) => (ready = status.ready));
on("connected", () => {
  listen();
  if (held) send("hold", { held });
});
