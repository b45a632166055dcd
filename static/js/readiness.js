// Which model answers and how far loading has come, on the opening screen and in the conversation.

export function showModel(line, { model, notices }) {
  line.textContent = [model && describe(model), ...notices].filter(Boolean).join("\n");
  line.classList.toggle("local", Boolean(model?.local && !model.mock && !notices.length));
}

function describe({ name, runner, local, mock }) {
  if (mock) return "Scripted stand-in, not a real model";
  const where = local ? "on this computer" : "not local: your words leave this computer";
  return (["other", "embedded"].includes(runner) ? [name, where] : [name, runner, where]).join(" · ");
}

export function showProgress(box, { ready, progress, error, trouble }) {
  const reloading = progress?.total === 0; // a runner had unloaded its model
  box.hidden = (ready && !reloading) || Boolean(trouble || (error && !progress));
  const { what = "Getting ready", done, total } = progress ?? {};
  const [label, share] = box.querySelectorAll("span");
  const bar = box.querySelector("progress");
  label.textContent = what;
  share.textContent = total ? `${Math.min(100, Math.floor((100 * done) / total))}%` : "";
  if (total) bar.value = done / total;
  else bar.removeAttribute("value");
}
