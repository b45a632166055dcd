export const byId = (id) => document.getElementById(id);

export const brief = (text, most) =>
  [...text].length > most
    ? `${[...text]
        .slice(0, most - 1)
        .join("")
        .trim()}…`
    : text;

export const clock = (time) => new Date(time).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });

/** Strings among `children` become text nodes, never markup. */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export const icon = (path) =>
  shape("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, shape("path", { d: path }));

/** A click handler that skips the second half of a double click, which may land on whatever slid under it. */
export const singly = (act) => (click) => {
  if (click.detail < 2) act();
};

/** Like `replaceChildren`, but touches only what differs, so that focus and selected text survive. */
export function patch(parent, wanted) {
  const ids = new Set(wanted.map(({ id }) => id));
  for (const old of [...parent.children]) if (old.id && !ids.has(old.id)) old.remove();
  wanted.forEach((node, i) => {
    const old = parent.childNodes[i];
    if (old?.nodeName !== node.nodeName || old.id !== node.id) parent.insertBefore(node, old ?? null);
    else if (old.isEqualNode(node)) return;
    else if (node instanceof Text) old.data = node.data;
    else {
      for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of node.attributes) old.setAttribute(name, value);
      patch(old, [...node.childNodes]);
    }
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

/** Like `replaceChildren`, but a node that stays is not moved, so it keeps the focus and what is typed in it. */
export function arrange(parent, wanted) {
  for (const old of [...parent.children]) if (!wanted.includes(old)) old.remove();
  wanted.forEach((node, i) => parent.children[i] === node || parent.insertBefore(node, parent.children[i] ?? null));
}

export function appendBounded(list, child, limit) {
  list.append(child);
  while (list.childElementCount > limit) list.firstElementChild.remove();
}
