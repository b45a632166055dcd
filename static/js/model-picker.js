// The list of models in the settings, and the form for a server's address.

import { byId, element } from "./dom.js";
import { on } from "./link.js";

const ADDRESS = "address";
const form = byId("address");
let typing = false; // the form is open for an address that has yet to be saved
let shown = null;
let automatic = "Automatic"; // with the model that it led to, if that is how this one was chosen

const key = ({ runner, model, model_url }) =>
  JSON.stringify({ runner: model && !model_url ? runner : null, model, model_url });

export function showModels(select, offers, values) {
  const current = key(values);
  if (current !== shown) {
    [shown, typing] = [current, false];
    byId("model-url").value = values.model_url ?? "";
    byId("model-name").value = values.model_url ? (values.model ?? "") : "";
  }
  const groups = new Map(offers.map(({ group }) => [group, element("optgroup", "")]));
  for (const offer of offers) {
    groups.get(offer.group).label = offer.group;
    groups.get(offer.group).append(new Option(offer.label, key(offer)));
  }
  select.replaceChildren(
    new Option(automatic, key({ model: null, model_url: null })),
    ...groups.values(),
    new Option("A server’s address…", ADDRESS),
  );
  select.value = current;
  if (!select.value) select.prepend(new Option(values.model ?? values.model_url, current));
  select.value = typing ? ADDRESS : current;
  form.hidden = !typing;
}

on("status", ({ model }) => (automatic = model?.automatic ? `Automatic: ${model.name}` : "Automatic"));

/** The settings for what was picked, or null if that was the form. */
export function chosenModel(select) {
  typing = select.value === ADDRESS;
  form.hidden = !typing;
  return typing ? null : JSON.parse(select.value);
}
