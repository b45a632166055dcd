// The settings that the app keeps in config.toml. They go by plain requests, so they work before Start
// and when no model would load.

import { byId, element } from "./dom.js";
import { on } from "./link.js";
import { chosenModel, showModels } from "./model-picker.js";
import { request } from "./request.js";
import { sure } from "./sure.js";

const KEEP = {
  "": "Until I erase it",
  365: "For a year",
  30: "For 30 days",
  7: "For a week",
  1: "For a day",
};
const LIVE = ["voice", "initiative", "quiet_hours", "web", "by_name"]; // a flag sets these only at a start
const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });

let config = null;
let offers = [];
let stuck = false;

/** Then shows what is true, and why, if `work` failed. */
async function attempt(work) {
  let trouble = "";
  try {
    trouble = (await work()) ?? "";
  } catch (error) {
    trouble = error.message;
  }
  byId("settings-trouble").textContent = trouble;
  byId("settings-trouble").hidden = !trouble;
  if (config) show();
}

export const showConfig = () =>
  attempt(async () => {
    const [status, stored] = await Promise.all([request("/status"), request("/settings")]);
    const trouble =
      status.trouble ?? status.notices.filter((each) => each.startsWith("Carrying on")).join(" ");
    [config, stuck] = [stored, Boolean(trouble)];
    show();
    offers = await request("/settings/models");
    return trouble;
  });

export async function change(changes) {
  if (Object.keys(changes).every((name) => config?.fixed[name])) return;
  await attempt(async () => {
    let answer = await request("/settings", changes);
    if (answer.confirm) {
      if (!(await sure("Are you sure?", answer.confirm, "Yes, change it"))) return;
      answer = await request("/settings", { ...changes, confirmed: true });
    }
    config = answer;
  });
}

export const restart = () =>
  attempt(async () => {
    await request("/settings/restart", {});
    byId("settings").close();
  });

function show() {
  const { values, fixed, waiting, languages, folder, calendars } = config;
  const control = (id, name) => Object.assign(byId(id), { disabled: name in fixed });
  for (const line of document.querySelectorAll(".fixed")) {
    const name = line.dataset.setting;
    line.textContent =
      name in fixed ? `Set by ${fixed[name]}${LIVE.includes(name) ? " at each start" : ""}` : "";
  }
  showModels(control("pick-model", "model"), offers, values);
  control("pick-language", "language").replaceChildren(
    ...languages.map((code) => new Option(LANGUAGES.of(code), code, false, code === values.language)),
  );
  byId("language-hint").hidden = values.language === "en";
  byId("pick-voice").disabled = waiting.includes("language"); // they are the old language's voices
  const days = String(values.retention ?? "");
  control("pick-retention", "retention").replaceChildren(
    ...Object.entries({ [days]: `For ${days} days`, ...KEEP }).map(
      ([value, words]) => new Option(words, value, false, value === days),
    ),
  );
  control("begin-off-record", "off_record").checked = values.off_record;
  control("sees", "no_camera").checked = !values.no_camera;
  byId("sees").closest("label").hidden = values.text_only;
  control("uses-folder", "folder").checked = Boolean(values.folder);
  byId("folder").textContent = folder;
  byId("calendars").replaceChildren(...calendars.map((name) => element("li", "field", name)));
  byId("no-calendars").hidden = calendars.length > 0;
  byId("waiting").hidden = !waiting.length && !stuck;
  byId("waiting").firstChild.replaceWith(
    element("p", "", waiting.length ? "Saved. It takes effect after a restart." : "Change it, or try again."),
  );
}

byId("pick-model").onchange = ({ target }) => {
  const model = chosenModel(target);
  if (model) change(model);
};
byId("address").onsubmit = (event) => {
  event.preventDefault();
  change({ runner: null, model_url: byId("model-url").value, model: byId("model-name").value });
};
byId("pick-language").onchange = ({ target }) => change({ language: target.value });
byId("pick-retention").onchange = ({ target }) => change({ retention: Number(target.value) || null });
byId("begin-off-record").onchange = ({ target }) => change({ off_record: target.checked });
byId("sees").onchange = ({ target }) => change({ no_camera: !target.checked });
byId("uses-folder").onchange = ({ target }) => change({ folder: target.checked });
byId("restart").onclick = restart;
on("connected", () => byId("settings").open && showConfig());
