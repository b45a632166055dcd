"""The parts of a turn that no call accounts for. A small model tends to stop reading at the first "and"."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.remembering.grounding import may_ask
from assistant.requests.table import Call
from assistant.text.wording import folded, stems
from assistant.times import phrases
from perception.words import words

KINDS_OF_THING = stems("list remind reminder timer alarm")
_ADD_OR_TELL = ("remind", "timer", "alarm", "list_add", "note", "agenda", "list_read", "list_has")
_LONGEST = 12  # words; a longer part is mostly talk
_OPENS_TALK = {"i", "im", "ive", "ill", "it", "its", "he", "she", "we", "they", "that", "thats", "there"}
_POINTING = {"it", "its", "that", "they", "them"}  # such a part cannot be read alone
_TO_THE_LISTENER = {"me", "you", "thanks", "cheers"}


def requests(said: str, made: Sequence[Call]) -> list[str]:
    """Those that may be requests of their own: they ask a question, or name a list, a timer or the like."""
    # A call with no words in it may account for any part, and a crisis must not wait.
    if len(parts := _parts(said)) < 2 or any(not call.arguments or call.name == "crisis" for call in made):
        return []
    return [each for each in parts if _is_unread(each, made) and _may_request(each)]


def stands(call: Call, part: str) -> bool:
    """Read alone, a chore such as "and turn off the alarm" is like an order, so nothing may be taken away."""
    return call.name in _ADD_OR_TELL and not _is_unread(part, [call])


def with_whole_subject(said: str, made: list[Call]) -> list[Call]:
    """A lone reminder to "feed the cat" gets the "and water the plants" that came next."""
    if len(made) != 1 or made[0].name != "remind" or not (about := made[0].arguments.get("about")):
        return made
    parts, whole = _parts(said), about
    last = next((at for at, each in enumerate(parts) if folded(each).endswith(folded(about))), len(parts))
    for part in parts[last + 1 :]:
        if not (_is_unread(part, made) and _is_a_chore(part)):
            break
        whole += f" and {part}"
    return [replace(made[0], arguments={**made[0].arguments, "about": whole})]


def _parts(said: str) -> list[str]:
    return [part for each in said.split(" and ") if (part := each.strip(" ,.!"))]


def _is_unread(part: str, made: Sequence[Call]) -> bool:
    values = (value for call in made for value in call.arguments.values())
    read = " ".join(each if isinstance(each, str) else " ".join(each) for each in values)
    return len(part.split()) <= _LONGEST and bool(stems(part)) and stems(part).isdisjoint(stems(read))


def _may_request(part: str) -> bool:
    return bool(may_ask(part) or KINDS_OF_THING & stems(part)) and _POINTING.isdisjoint(_row(part))


def _is_a_chore(part: str) -> bool:
    row = _row(part)
    talk = row[0] in _OPENS_TALK or not _TO_THE_LISTENER.isdisjoint(row) or "." in part
    return not (talk or may_ask(part) or phrases.mentions_time(part))


def _row(part: str) -> list[str]:
    return [word.partition("'")[0] for word in words(folded(part))]
