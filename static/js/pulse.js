/** A timer that keeps its pace in a hidden tab, where the page's own timers are slowed. */
export class Pulse {
  #worker = null;
  #running = false;

  constructor(ms, beat) {
    this.ms = ms;
    this.beat = beat;
  }

  start() {
    if (this.#running) return;
    this.#running = true;
    this.#worker ??= new Worker(new URL("pulse-worker.js", import.meta.url));
    this.#worker.onmessage = () => this.#running && this.beat();
    this.#worker.postMessage(this.ms);
  }

  stop() {
    this.#running = false;
    this.#worker?.postMessage(0);
  }
}
