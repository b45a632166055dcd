"""The user's lists and notes. Each item is stored by itself, so that it is forgotten with its own words."""

from itertools import zip_longest

from assistant.initiative.commitment_kinds import ListItem
from assistant.initiative.commitments import Commitments, Kept
from assistant.text.wording import folded, sharing, stems

TO_DO = "to-do"  # also takes items when there is no list yet and none was named
NOTES = "notes"
MOST_ITEMS = 1000  # on all lists together
_NOT_A_NAME = "my the a our new of for list lists liste lista de ma la"
_STRESSES = ("whole", "entire", "full", "same")
_SAME_LIST = {  # other names for the lists that most people keep
    "shopping": {"shop", "grocery", "groceries", "grocery shopping", "things to buy", "to buy"},
    TO_DO: {
        "to do",
        "todo",
        "to dos",
        "todos",
        "things to do",
        "task",
        "tasks",
        "today",
        "today's",
        "todays",
    },
    NOTES: {"note"},
}
_EVERYDAY = ("shop", "to do", "to buy", "task", "note", "today")  # such words seldom mean the list
_BEFORE_A_NAME = ("the", "our", "for", "to", "on", "off")
_ARTICLES = ("a", "an", "the", "some", "my", "our")
_IN_MANY_ITEMS = stems("list add put take off one two new need go make do")
USUAL = tuple(_SAME_LIST)


class Lists:
    def __init__(self, commitments: Commitments) -> None:
        self._commitments = commitments
        self.latest = ""  # the one that "the list" would mean
        self.spoken_of: dict[int, float] = {}  # when a task last came up, by its id, in Unix seconds

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(each.value.list for each in self._commitments.of(ListItem)))

    @property
    def full(self) -> bool:
        return len(self._commitments.of(ListItem)) >= MOST_ITEMS

    def named(self, said: str) -> str:
        """The list that these words mean, which may be a new one. It is empty if they name none."""
        words = folded(said).replace("-", " ").split()
        kept = [at for at, word in enumerate(words) if word not in _NOT_A_NAME.split()]
        name = " ".join(word for word in words[kept[0] : kept[-1] + 1] if word != "list") if kept else ""
        first, _, rest = name.partition(" ")
        if first in _STRESSES and (meant := self.named(rest)) in ("", *self.names):  # but "Whole Foods"
            return meant
        name = next((usual for usual, others in _SAME_LIST.items() if name in others), name)
        alike = (each for each in self.names if _within(name, each))
        return name if name in self.names else next(alike, name)

    def mentioned(self, said: str) -> str:
        """The one list that a whole turn names, if there is just one."""
        text = f" {folded(said).replace('-', ' ').strip('.?!')} "

        def is_named(name: str) -> bool:
            led = name not in _EVERYDAY and any(f" {lead} {name} " in text for lead in _BEFORE_A_NAME)
            return led or f" {name} list " in text or f" my {name} " in text

        found = [each for each in self.names if any(map(is_named, (each, *_SAME_LIST.get(each, ()))))]
        return found[0] if len(found) == 1 else ""

    def usual(self) -> str:
        """The list that is meant when none is named."""
        names = self.names
        return self.latest if self.latest in names else names[0] if len(names) == 1 else ""

    def items(self, name: str = "") -> list[Kept[ListItem]]:
        """Of one list, or of all."""
        return [e for e in self._commitments.of(ListItem) if e.value.text and name in ("", e.value.list)]

    def matching(self, words: str, name: str = "") -> list[Kept[ListItem]]:
        """The item with just these words, or else those that hold them."""
        items = self.items(name)
        same = [each for each in items if _key(each.value.text) == _key(words)]
        return same or [e for e in items if _within(words, e.value.text)]

    def alike(self, words: str, name: str = "") -> list[Kept[ListItem]]:
        """The items that these words hold, as "coconut milk" holds "milk". They may be something else."""
        return [each for each in self.items(name) if _within(each.value.text, words)]

    def touched_on(self, said: str) -> list[Kept[ListItem]]:
        """The items that share a word with a turn, closest first. Notes are too long to count."""
        theirs = stems(without_names(said)) - _IN_MANY_ITEMS
        return sharing(theirs, (e for e in self.items() if e.value.list != NOTES), lambda e: e.value.text)

    def has(self, name: str, text: str) -> bool:
        return any(_key(each.value.text) == _key(text) for each in self.items(name))

    def add(self, name: str, text: str, said: str, moment: str | None = None) -> Kept[ListItem]:
        self.latest = name
        return self._commitments.add(ListItem(name, text), said, moment)

    def remove(self, *items: Kept[ListItem]) -> None:
        """A list stays when its last item goes."""
        self._commitments.remove(*(each.id for each in items))
        for each in items:
            self.latest = name = each.value.list
            if name not in self.names:
                self._commitments.add(ListItem(name, ""), "", each.moment, again=each.id > 0)

    def empty(self, name: str) -> None:
        """The lists that most people keep stay, so that the next item for "the list" goes to the same one."""
        if name in USUAL and (items := self.items(name)):
            self.remove(*items)
        else:
            self.delete(name)

    def delete(self, name: str) -> None:
        self._commitments.remove(*(e.id for e in self._commitments.of(ListItem) if e.value.list == name))

    def clear(self) -> None:
        self.latest = ""

    def shown(self) -> list[dict[str, object]]:
        items: dict[str, list[dict[str, str]]] = {}
        for each in self._commitments.of(ListItem):
            kept = items.setdefault(each.value.list, [])
            kept += [{"id": str(each.id), "text": each.value.text}] if each.value.text else []
        return [{"name": name, "items": kept} for name, kept in items.items()]


def title(name: str) -> str:
    """It follows "your": "shopping list", "notes"."""
    return name if name == NOTES or "list" in name else f"{name} list"


def without_names(said: str) -> str:
    """ "The party list" says nothing of "print the party photos"."""
    row = said.split()
    return " ".join(
        word for word, after in zip_longest(row, row[1:]) if (after or "").strip(".,?!") != "list"
    )


def _key(text: str) -> list[set[str] | str]:
    """Small words and their order count: "bins in" is not "bins out"."""
    return [stems(word) or word for word in folded(text).split() if word not in _ARTICLES]


def _within(words: str, others: str) -> bool:
    return set() < stems(words) <= stems(others)
