// One paged list of memories. The facts are grouped, by person and then by topic.

import { arrange, byId, element } from "./dom.js";
import { cardSet } from "./memory-card.js";

const USER = "you";

const heading = (tag, text) => Object.assign(element(tag, "", text), { dir: "auto" });

function personName(about) {
  if (!about) return "Other things";
  return about.toLowerCase() === USER ? "You" : about;
}

/** Arranges one box for each name in `parent`, using those that are there already. Returns each with its rows. */
function boxes(parent, rows, nameOf, make) {
  const old = new Map([...parent.children].map((box) => [box.dataset.name, box]));
  const groups = [...Map.groupBy(rows, (row) => nameOf(row).toLowerCase())].map(([name, members]) => {
    const box = old.get(name) ?? make(nameOf(members[0]));
    box.dataset.name = name;
    return [box, members];
  });
  arrange(
    parent,
    groups.map(([box]) => box),
  );
  return groups.map(([box, members]) => [box.lastChild, members]);
}

function group(parent, rows) {
  const person = (name) => element("div", "card person", heading("h3", name), element("div", ""));
  const topic = (name) => element("div", "topic", name ? heading("h4", name) : "", element("ol", "memories"));
  for (const [topics, theirs] of boxes(parent, rows, ({ about }) => personName(about), person)) {
    for (const [list, members] of boxes(topics, theirs, (row) => row.topic, topic)) {
      const nodes = members.map(({ node }) => node);
      arrange(list, nodes);
    }
  }
}

/** `refresh` is called when another page is wanted. */
export function shelf(name, refresh) {
  const section = byId(name);
  const [people, pager] = [".people", ".pager"].map((part) => section.querySelector(part));
  const [previous, number, next] = pager.querySelectorAll("button, input");
  const cards = cardSet();
  let [page, pages] = [1, 1];

  async function turnTo(wanted) {
    number.value = page = Math.min(Math.max(Math.trunc(wanted) || page, 1), pages);
    await refresh();
    if (section.getBoundingClientRect().top < 0) section.scrollIntoView();
  }

  previous.onclick = () => page > 1 && turnTo(page - 1);
  next.onclick = () => page < pages && turnTo(page + 1);
  number.onchange = () => turnTo(number.valueAsNumber);

  return {
    page: () => page,
    editing: cards.editing,
    rewind: () => (page = 1),
    show(found) {
      ({ page, pages } = found);
      const nodes = cards.show(found.memories);
      const rows = found.memories.map((memory, i) => ({ ...memory, node: nodes[i] }));
      if (people) group(people, rows);
      else arrange(section.querySelector("ol"), nodes);
      section.hidden = !nodes.length;
      section.querySelector(".count").textContent = found.total.toLocaleString("en");
      pager.hidden = pages === 1;
      pager.querySelector("span").textContent = pages.toLocaleString("en");
      number.max = pages;
      if (document.activeElement !== number) number.value = page;
      previous.ariaDisabled = page === 1;
      next.ariaDisabled = page === pages;
    },
  };
}
