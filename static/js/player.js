// Plays one utterance at a time without gaps, and reports how much of it has sounded.
// Pausing stops the audio clock itself, so every scheduled piece keeps its place.

import { on, send } from "./link.js";
import { Pulse } from "./pulse.js";

// Piper's rate, since browsers resample a whole context better than single pieces. But Firefox cancels
// the echo only of sound that is played at its default rate.
const CONTEXT_OPTIONS = navigator.userAgent.includes("Firefox") ? {} : { sampleRate: 22050 };
const LEAD_SECONDS = 0.03; // a start in the past would overlap the piece after it
const REPORT_MS = 200;
const SLEEP_MS = 5000; // a running context costs CPU even when it is silent

const reports = new Pulse(REPORT_MS, report);
let context, volume, sleepTimer;
let current = fresh(-1);

function fresh(utterance) {
  return { utterance, pieces: new Set(), finished: 0, endsAt: 0, paused: false, dropped: false };
}

/** Must be called inside a click. */
export function unlock() {
  context = new AudioContext(CONTEXT_OPTIONS);
  volume = new GainNode(context);
  volume.connect(context.destination);
  rest();
}

/** Muted speech still runs its course, so that the conversation keeps its pace. */
export function setAudible(audible) {
  volume.gain.value = audible ? 1 : 0;
}

/** Moves on to `utterance` if it is newer. False if it is old or was cut. */
function reach(utterance) {
  if (utterance > current.utterance) forget(utterance);
  return utterance === current.utterance && !current.dropped;
}

function forget(next = -1) {
  for (const { source } of current.pieces) {
    source.onended = null;
    source.stop();
  }
  current = fresh(next);
  rest();
}

function rest() {
  reports.stop();
  clearTimeout(sleepTimer);
  sleepTimer = setTimeout(() => context.suspend(), SLEEP_MS);
}

function run() {
  if (current.paused || !current.pieces.size) return;
  clearTimeout(sleepTimer);
  context.resume();
  reports.start();
}

function report() {
  let seconds = current.finished;
  for (const { startsAt, duration } of current.pieces) {
    seconds += Math.min(Math.max(context.currentTime - startsAt, 0), duration);
  }
  if (current.utterance >= 0) send("played", { utterance: current.utterance, seconds });
}

function decode(pcm, sampleRate) {
  const bytes = atob(pcm);
  const length = bytes.length >> 1;
  if (!length) return null;
  const buffer = new AudioBuffer({ length, sampleRate });
  const samples = buffer.getChannelData(0);
  for (let i = 0; i < length; i++) {
    samples[i] = ((bytes.charCodeAt(2 * i + 1) << 24) | (bytes.charCodeAt(2 * i) << 16)) / 2 ** 31;
  }
  return buffer;
}

on("audio", ({ utterance, pcm, rate }) => {
  const buffer = reach(utterance) && decode(pcm, rate);
  if (!buffer) return;
  const source = new AudioBufferSourceNode(context, { buffer });
  const earliest = Math.ceil((context.currentTime + LEAD_SECONDS) * context.sampleRate) / context.sampleRate;
  const piece = { source, startsAt: Math.max(current.endsAt, earliest), duration: buffer.duration };
  current.endsAt = piece.startsAt + piece.duration;
  current.pieces.add(piece);
  source.onended = () => {
    current.pieces.delete(piece);
    current.finished += piece.duration;
    report();
    if (!current.pieces.size) rest();
  };
  source.connect(volume);
  source.start(piece.startsAt);
  run();
});

on("audio_end", ({ utterance }) => {
  if (utterance === current.utterance && !current.dropped && !current.pieces.size) report();
});

on("audio_pause", ({ utterance }) => {
  if (!reach(utterance)) return;
  current.paused = true;
  reports.stop();
  context.suspend().then(report);
});

on("audio_resume", ({ utterance }) => {
  if (!reach(utterance)) return;
  current.paused = false;
  run();
});

on("cut", ({ utterance }) => {
  if (!reach(utterance)) return;
  forget(utterance);
  current.dropped = true;
});

// With the voice off they have read the line, so leaving must not count as cutting it short.
function leave() {
  if (volume?.gain.value !== 0 || !current.pieces.size) return;
  const seconds = [...current.pieces].reduce((sum, { duration }) => sum + duration, current.finished);
  send("played", { utterance: current.utterance, seconds });
}
addEventListener("beforeunload", leave); // Firefox has closed the socket by "pagehide"
addEventListener("pagehide", leave);
on("voice", ({ held }) => held || forget());
on("disconnected", () => forget()); // the next connection may count utterances from the start
