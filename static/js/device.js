// A microphone or camera: asking for it, really letting go of it, and saying what went wrong.

import { clearNotice, showNotice } from "./notices.js";
import { preferences } from "./stored.js";

const UNANSWERED_MS = 6000; // a permission prompt may be left open for ever
const REFUSALS = ["NotAllowedError", "NotFoundError"];

/** Fires "change". `state` is "off", "asking", "on" or "failed". */
export class Device extends EventTarget {
  state = "off";
  refused = false; // it failed because it is blocked or missing, which is not likely to change
  #stream = null;
  #attempt = 0;
  #unanswered;

  /** `use` gives `name`, `kind`, `constraints`, `attach(stream)` and `detach()`. */
  constructor(use) {
    super();
    this.use = use;
  }

  /** Leaves a failed device alone, so that nobody is asked again and again. */
  want(wanted) {
    if (wanted && this.state === "off") this.#open();
    if (!wanted && this.state !== "off") this.#close("off");
  }

  reopen() {
    this.#close("off");
    this.#open();
  }

  async #open() {
    const { name } = this.use;
    const attempt = ++this.#attempt;
    this.refused = false;
    this.#enter("asking");
    this.#unanswered = setTimeout(
      () => showNotice(name, `The browser is still asking about the ${name}. You can carry on without it.`),
      UNANSWERED_MS,
    );
    try {
      const stream = await this.#ask();
      if (attempt !== this.#attempt) return release(stream);
      this.#stream = stream;
      stream.getTracks()[0].onended = () =>
        this.#fail(`The ${name} stopped. Check it, then switch it on again.`);
      await this.use.attach(stream);
      if (attempt === this.#attempt) this.#enter("on");
    } catch (error) {
      if (attempt === this.#attempt) this.#fail(explain(name, error), REFUSALS.includes(error.name));
    }
  }

  async #ask() {
    const { name, kind, constraints } = this.use;
    const ask = (more) => navigator.mediaDevices.getUserMedia({ [kind]: { ...constraints, ...more } });
    const picked = preferences.get(`${name}.id`, "");
    try {
      return await ask(picked ? { deviceId: { exact: picked } } : {});
    } catch (error) {
      if (picked && ["OverconstrainedError", "NotFoundError"].includes(error.name)) return ask({}); // unplugged
      throw error;
    }
  }

  #fail(why, refused = false) {
    this.refused = refused;
    this.#close("failed");
    showNotice(this.use.name, why);
  }

  #close(state) {
    this.#attempt++;
    if (this.#stream) {
      release(this.#stream);
      this.#stream = null;
      this.use.detach();
    }
    this.#enter(state);
  }

  #enter(state) {
    clearTimeout(this.#unanswered);
    clearNotice(this.use.name);
    this.state = state;
    this.dispatchEvent(new Event("change"));
  }
}

function release(stream) {
  for (const track of stream.getTracks()) track.stop();
}

function explain(name, error) {
  if (!navigator.mediaDevices) return `Browsers share the ${name} only with localhost. You can still type.`;
  if (error.name === "NotFoundError") return `No ${name} was found. Pipeup carries on without it.`;
  if (error.name === "NotAllowedError") {
    return `The ${name} is blocked. To use it, allow it in the address bar and switch it on again.`;
  }
  return `The ${name} would not start (${error.name}). Another program may be using it.`;
}
