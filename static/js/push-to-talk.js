// Holding Space, or the button beside the text box.

import { byId } from "./dom.js";
import { hold, microphone, pushesToTalk } from "./microphone.js";

const button = byId("push");

export function showPushButton() {
  button.hidden = !pushesToTalk() || microphone.state !== "on";
  press(false);
}

function press(down) {
  if (button.classList.contains("held") === down) return;
  button.classList.toggle("held", down);
  hold(down);
}

/** Space keeps its usual job in a message that has begun, and in the dialog. Enter still presses buttons. */
function spaceIsFree({ target }) {
  return !button.hidden && !byId("settings").open && !(target === byId("text") && target.value);
}

addEventListener("keydown", (event) => {
  if (event.code !== "Space" || !spaceIsFree(event)) return;
  event.preventDefault();
  press(true);
});
addEventListener("keyup", (event) => {
  if (event.code !== "Space") return;
  if (spaceIsFree(event)) event.preventDefault();
  press(false);
});
addEventListener("blur", () => press(false)); // the key would come up in another window
button.onpointerdown = ({ pointerId }) => {
  button.setPointerCapture(pointerId);
  press(true);
};
button.onpointerup = button.onpointercancel = () => press(false);
microphone.addEventListener("change", showPushButton);
