export const byId = (id) => document.getElementById(id);

/** Strings among `children` become text nodes, never markup. */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function appendBounded(list, child, limit) {
  list.append(child);
  while (list.childElementCount > limit) list.firstElementChild.remove();
}
