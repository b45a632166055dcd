// Runs on the audio thread, and gathers its small blocks into frames of 16-bit samples.

const FRAME_SECONDS = 0.032; // one step of the voice detector

class Framer extends AudioWorkletProcessor {
  #frame = new Int16Array(Math.round(sampleRate * FRAME_SECONDS));
  #filled = 0;

  process([[samples = []]]) {
    for (const sample of samples) {
      this.#frame[this.#filled++] = Math.max(-1, Math.min(1, sample)) * 32767;
      if (this.#filled === this.#frame.length) {
        this.port.postMessage(this.#frame.buffer);
        this.#filled = 0;
      }
    }
    return true;
  }
}

registerProcessor("framer", Framer);
