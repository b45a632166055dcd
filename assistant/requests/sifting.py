"""Drops the calls that a small model adds unasked, before anything is done."""

from collections.abc import Collection
from dataclasses import dataclass

from assistant.requests.calls import Table, grounded
from assistant.requests.table import UNSURE, Call
from assistant.text.wording import stems
from assistant.times import phrases

_AFTERTHOUGHTS = ("explain", "repeat")  # it puts these after other calls
_ONLY_TELL = ("agenda", "list_read", "list_has", "list_rules", "explain", "progress")
_IMPOSSIBLE = ("contact", "transact", "control")
_SCHEDULES = ("remind", "timer", "alarm", "check_on_me")
_CHANGES = ("move", "extend", "shorten")


@dataclass(frozen=True)
class _Checked:
    call: Call
    invented: bool  # an argument was not the user's, and is gone


def sifted(
    table: Table, written: list[Call], said: str, unlikely: Collection[str], pushed: bool
) -> list[Call]:
    """The calls that stand, held to the user's words.

    `unlikely` names the actions that nothing they said was like asking for.
    `pushed` says that the model was made to lean towards a deed, after it had agreed to something. It then
    finds one in plain talk too, so only a change that is wholly in their words counts.
    """
    checked = [_checked(table, call, said) for call in written]
    checked[1:] = [each for each in checked[1:] if each.call.name not in _AFTERTHOUGHTS]
    if pushed:
        checked = [each for each in checked if not (each.invented or each.call.name in _ONLY_TELL)]
    refused = any(call.name in _IMPOSSIBLE for call in written)
    doubtful = [e for e in checked if e.call.name in _SCHEDULES and (refused or _lacks_its_time(e))]
    if all(name in unlikely for name in _SCHEDULES):
        checked = [each for each in checked if each not in doubtful]
    sound = [each.call for each in checked if not each.invented]
    return [each.call for each in checked if not any(_replaces(other, each) for other in sound)]


def distinct(table: Table, made: list[Call], said: str, in_doubt: bool) -> list[Call]:
    """Without second readings of the same words. `in_doubt` says that the turn may well be only talk."""
    kept: list[Call] = []
    for call in made:
        own = _subject(table, call)
        changed = [_subject(table, each) for each in kept if each.name in _CHANGES]
        again = call.name in _SCHEDULES and any(set() < own <= each for each in changed)
        again |= call.name in _SCHEDULES and any(_borrows_its_time(call, each, said) for each in kept)
        restated = (
            call.name == "answer"
            and any(e.name in _ONLY_TELL for e in kept)
            and len(own) > len(stems(said)) / 2
        )
        timeless = call.name in _SCHEDULES and not phrases.mentions_time(_time(call))
        sweeping = call.name == "list_remove" and {"all", "everything"} & {*call.arguments.get("items", ())}
        if not (again or restated or (in_doubt and (timeless or sweeping))):
            kept.append(call)
    return kept


def _borrows_its_time(call: Call, earlier: Call, said: str) -> bool:
    """The model follows a move with a reminder, and makes a second reminder of "put it on the list"."""
    about = str(call.arguments.get("about", "")).lower()
    for_a_list = about.startswith(("put ", "add ", "stick ")) and about.endswith(" list")
    unasked = earlier.name == "move" and "remind me" not in said.lower()
    return _time(call) == _time(earlier) != "" and (for_a_list or unasked)


def _subject(table: Table, call: Call) -> set[str]:
    return stems(
        " ".join(str(call.arguments.get(p.name, "")) for p in table[call.name].parameters if p.theirs)
    )


def _time(call: Call) -> str:
    return str(call.arguments.get("when") or call.arguments.get("length") or "")


def _checked(table: Table, written: Call, said: str) -> _Checked:
    call = grounded(table[written.name], written, said)
    return _Checked(call, len(call.arguments) < len(written.arguments) or UNSURE in call.arguments.values())


def _lacks_its_time(checked: _Checked) -> bool:
    """The model gave a time, but made it up or took other words for one, as it does with a mere question."""
    time = _time(checked.call)
    return not phrases.mentions_time(time) if time else checked.invented


def _replaces(other: Call, checked: _Checked) -> bool:
    """Whether the two calls are readings of one request, and `other` is the better."""
    call = checked.call
    if checked.invented:
        return bool({*call.arguments.values()} & {*other.arguments.values()})
    if call.name == "timer" and other.name == "remind" and "name" not in call.arguments:
        seconds = phrases.length(call.arguments.get("length", ""))
        return bool(seconds) and seconds == phrases.length(other.arguments.get("when", ""))
    if call.name == "list_read":  # it named the list in one call, and the item in the next
        return other.name == "list_remove" and "items" not in other.arguments
    return call.name == "note" and other.name in _IMPOSSIBLE  # it notes down the message that it cannot send
