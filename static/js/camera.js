// The self-view with its label, and a small picture for the app now and then.

import { Device } from "./device.js";
import { byId } from "./dom.js";
import { canStream, on, send } from "./link.js";
import { Pulse } from "./pulse.js";

const FRAME_MS = 700; // expressions last seconds, and every frame costs a search for a face
const MAX_WIDTH = 480; // pixels: enough for a face at a desk
const JPEG_QUALITY = 0.8;
const FRAMES_A_SECOND = 15; // of the self-view
const GUESSES = {
  angry: "looks cross",
  disgust: "looks put off",
  fear: "looks worried",
  happy: "looks happy",
  sad: "looks sad",
  surprise: "looks surprised",
  neutral: "looks neutral",
  away: "no face in view",
};

const video = byId("self-view");
const canvas = document.createElement("canvas");
const frames = new Pulse(FRAME_MS, sendFrame);
let status = {};
let label = null;

export const camera = new Device({
  name: "camera",
  kind: "video",
  constraints: { width: 640, height: 480, frameRate: FRAMES_A_SECOND },
  async attach(stream) {
    video.srcObject = stream;
    frames.start();
    show();
    await video.play();
  },
  detach() {
    frames.stop();
    video.srcObject = null;
    send("blind");
    show();
  },
});

function sendFrame() {
  if (!status.ready || !canStream() || !video.videoWidth) return;
  canvas.width = Math.min(MAX_WIDTH, video.videoWidth);
  canvas.height = Math.round((canvas.width * video.videoHeight) / video.videoWidth);
  canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
  send("frame", { jpeg: canvas.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1] });
}

function show() {
  video.hidden = !video.srcObject;
  byId("self").hidden = video.hidden && (status.camera !== "system" || status.paused);
  byId("expression").textContent = GUESSES[label] ?? "no guess yet";
}

function guess(event) {
  label = event?.label;
  show();
}

on("expression", guess);
on("history", ({ events }) => guess(events.findLast(({ type }) => type === "expression")));
on("status", (event) => {
  status = event;
  show();
});
