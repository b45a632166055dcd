"""Plain wordings, which are read at once and with no model. In any doubt, the turn is left to the model.

The templates are in hassil's syntax and stand in the table. A slot is named after its argument, and what it
catches must be of the kind that the argument takes.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import PurePath

import hassil

from assistant.requests.calls import MOST_CALLS, words_of
from assistant.requests.table import Action, Call, When
from assistant.text.wording import folded, sentences
from assistant.times import phrases
from assistant.work import arithmetic

_LONGEST = 200  # characters of a sentence; matching grows quickly with more
_MOST_WORDS = 7  # of a subject
_RULES = {
    "set": "(set|start|create) [me]",
    "hush": "((be|stay|keep) (quiet|silent)|leave me (alone|be)|no talking|don't talk to me|shush|shut up)",
    "cut_in": "[from now on] [always] ((stop|interrupt) me|cut in|cut me off)",
    "if": "(if|when|whenever|(each|every|any) time)",
    "please": "[hi|hey|ok|okay|now|and|also] [(can|could|would|will) you] [please]",
}
# A subject with one of these may hold a correction, a question or a second request.
_DOUBTS = (
    "and but or then also no not wait sorry actually instead rather mean um uh oh if when what what's whats "
    "how who why where which can could please remind every until before after later again"
)
_ASIDES = ("hi", "hello", "hey", "ok", "okay", "thanks", "thank you", "please")  # as whole sentences
_SET_THINGS = ("reminder", "reminders", "timer", "timers", "alarm", "alarms", "check-in", "check-ins")


def _is_plain(words: str) -> bool:
    said = words_of(folded(words))
    return 0 < len(said) <= _MOST_WORDS and not {*_DOUBTS.split()} & {*said} and "," not in words


def _is_timeless(words: str) -> bool:
    return _is_plain(words) and not phrases.mentions_time(words)


def _is_file(words: str) -> bool:
    return len(words.split()) == 1 and "://" not in words and PurePath(words).suffix[1:].isalnum()


_KINDS: dict[str, Callable[[str], bool]] = {
    "time": phrases.is_time,
    "words": _is_timeless,
    "name": lambda words: _is_timeless(words) and {"my", "our", "the"}.isdisjoint(folded(words).split()),
    "plain": _is_plain,
    "reminders": lambda words: _is_plain(words) and folded(words).endswith(_SET_THINGS),
    "sum": lambda words: bool(arithmetic.plain(words)),
    "file": _is_file,
    "url": lambda words: len(words.split()) == 1 and "://" in words,
    "anything": bool,
}


class Templates:
    def __init__(self, rows: Iterable[Action]) -> None:
        self._rows = {row.name: row for row in rows if row.templates}
        self._sentence = lru_cache(maxsize=16)(self._read)  # a spoken turn is read at each pause too
        data = {
            row.name: [
                {"sentences": [f"<please> {_slots(row, each)} [please|thanks]"], "metadata": dict(fixed)}
                for each, fixed in row.templates.items()
            ]
            for row in self._rows.values()
        }
        self._intents = hassil.Intents.from_dict(
            {
                "language": "en",
                "intents": {name: {"data": each} for name, each in data.items()},
                "lists": {"any": {"wildcard": True}},
                "expansion_rules": _RULES,
            }
        )

    def clear(self) -> None:
        self._sentence.cache_clear()

    def read(self, text: str) -> list[Call | None]:
        """The call that each sentence makes, or None where it is not a plain wording."""
        parts = sentences(text.replace("’", "'"))
        parts = [part for part in parts if folded(part).strip(".!") not in _ASIDES] or parts
        return [self._sentence(part) for part in parts] if len(parts) <= MOST_CALLS else [None]

    def _read(self, sentence: str) -> Call | None:
        if len(sentence) > _LONGEST:
            return None
        found = (self._call(each, sentence) for each in hassil.recognize_all(sentence, self._intents))
        # The reading that leaves the least to free wording has understood the most.
        return min(filter(None, found), key=lambda each: each[0], default=(None, None))[1]

    def _call(self, result: hassil.RecognizeResult, sentence: str) -> tuple[tuple[int, int], Call] | None:
        row = self._rows[result.intent.name]
        arguments, free, timed = dict(result.intent_metadata or {}), 0, 0
        many = {each.name for each in row.parameters if each.many}
        for slot, entity in result.entities.items():
            words = sentence[slice(*entity.text_span)] if entity.text_span else entity.text
            if not (filled := _fill([each.split("=") for each in slot.split("+")], words.split())):
                return None
            for name, kind, value in filled:
                arguments[name] = (value,) if name in many else value
                free += len(value) * (kind != "time")
                timed += len(value) * (kind == "time")
        return (free, timed), Call(row.name, arguments)


def _fill(slots: list[list[str]], words: list[str]) -> list[tuple[str, str, str]] | None:
    """Shares the words among slots that touch, each given as a name and a kind."""
    (name, kind), rest = slots[0], slots[1:]
    sizes = range(1, len(words)) if rest else range(len(words), len(words) + 1)
    for size in reversed(sizes) if kind == "time" else sizes:
        value = " ".join(words[:size]).strip('"“”,.!?')
        if kind != "time" and phrases.opens_with_a_meal(" ".join(words[size:]).strip(".!?")):
            continue
        if _KINDS[kind](value) and (others := _fill(rest, words[size:]) if rest else []) is not None:
            return [(name, kind, value), *others]
    return None


def _slots(row: Action, template: str) -> str:
    """In hassil's own form. Slots that touch become one, since hassil tries only one way to divide them."""
    usual = {each.name: "time" if each.type is When else "words" for each in row.parameters}
    head, *parts = template.replace("} {", "+").split("{")
    for part in parts:
        slots, _, rest = part.partition("}")
        named = (slot.partition(":") for slot in slots.split("+"))
        head += f"{{any:{'+'.join(f'{name}={kind or usual[name]}' for name, _, kind in named)}}}{rest}"
    return head
