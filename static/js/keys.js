// Shortcuts that work while typing too. Escape only ever pauses, so pressing it twice is safe.

import { byId } from "./dom.js";
import { pause } from "./switches.js";
import { toggleThoughts } from "./thoughts.js";

const WITH_ALT = { KeyP: () => pause(), KeyT: toggleThoughts };

addEventListener("keydown", (event) => {
  if (byId("app").hidden || event.repeat || event.isComposing || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape" && !byId("settings").open) pause(true);
  if (event.altKey && event.code in WITH_ALT) {
    event.preventDefault();
    WITH_ALT[event.code]();
  }
});
