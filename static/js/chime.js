// Two soft notes as a reminder begins. They have a context of their own, so that a voice
// that is switched off, paused or cut does not silence them.

import { on } from "./link.js";

const NOTES_HZ = [659, 880];
const APART_SECONDS = 0.16;
const RING_SECONDS = 0.9;
const LOUDNESS = 0.12; // well under the voice, which starts at the same time

let context = null;
let holdsVoice = false;
let rung = null; // the utterance
let ringing = 0;

function ring(frequency, i) {
  const at = context.currentTime + i * APART_SECONDS;
  const [note, fade] = [new OscillatorNode(context, { frequency }), new GainNode(context, { gain: 0 })];
  fade.gain.setValueAtTime(0, at).linearRampToValueAtTime(LOUDNESS, at + 0.01);
  fade.gain.exponentialRampToValueAtTime(0.0001, at + RING_SECONDS);
  note.connect(fade).connect(context.destination);
  note.onended = () => --ringing || context.suspend();
  ringing++;
  note.start(at);
  note.stop(at + RING_SECONDS);
}

/** Must be called inside a click. Safari lets a context sound later only if it has run in one. */
export function unlockChime() {
  context = new AudioContext();
  context.resume().then(() => ringing || context.suspend());
}

on("voice", ({ held }) => (holdsVoice = held));
on("disconnected", () => (rung = null));
on("say", ({ utterance, reason }) => {
  if (reason !== "reminder" || utterance === rung) return;
  rung = utterance;
  if (!holdsVoice) return;
  context.resume();
  NOTES_HZ.forEach(ring);
});
