"""Drops the calls that a small model adds unasked, before anything is done."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from assistant.day.lists import USUAL, Lists
from assistant.requests.calls import Table, grounded
from assistant.requests.table import UNSURE, Call
from assistant.text.wording import folded, stems
from assistant.times import phrases
from perception.words import words

_AFTERTHOUGHTS = ("explain", "repeat")  # it puts these after other calls
_ONLY_TELL = ("agenda", "list_read", "list_has", "list_rules", "explain", "progress")
IMPOSSIBLE = ("cannot_contact", "cannot_order", "cannot_control")
_SCHEDULES = ("remind", "timer", "alarm", "check_on_me")
_PLAINLY_ASKED = 0.8  # an action's chance
_NO_ITEM = ("all", "everything", "first one", "last one")
_SECOND_THOUGHTS = {"no", "wait", "actually", "sorry", "and", "mean", "meant", "make", "or"}
_POINTING = {"it", "that", "they", "there"}
_OF_ABUSE = {"abuse", "after_abuse"}
_WANT_NO_MORE = {"quiet", "quiet_longer", "not_now", "record", "yes", "no"}
_ANSWER_IN_WORDS = ("answer", "recall", "recall_someone", "look_up", "remember", "ponder")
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
    refused = any(call.name in IMPOSSIBLE for call in written)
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
        restated = call.name == "answer" and _restates(call, own, kept, said)
        timeless = call.name in _SCHEDULES and not phrases.mentions_time(_time(call))
        sweeping = call.name == "list_remove" and {"all", "everything"} & {*call.arguments.get("items", ())}
        again |= call.name == "move" and _moves_it_twice(call, kept, said)
        again |= call.name == "list_add" and _puts_back(call, kept, said)
        if not (again or restated or (in_doubt and (timeless or sweeping))):
            kept.append(call)
    return kept


def tell_of_harm(made: list[Call]) -> bool:
    return any(call.name in (*_OF_ABUSE, "crisis") for call in made)


def safest(made: list[Call]) -> list[Call]:
    """A crisis stands alone. Beside abuse, the model must not go on to give advice of its own."""
    if "forget" in (names := {call.name for call in made}):  # they only name what is to be erased
        made = [call for call in made if call.name not in _OF_ABUSE]
    elif names & _WANT_NO_MORE:
        made = [call for call in made if call.name != "after_abuse"]
    elif names & _OF_ABUSE:
        made = [call for call in made if call.name not in _ANSWER_IN_WORDS]
    return [call for call in made if call.name == "crisis"][:1] or made


def far_fetched(call: Call, said: str, chances: Mapping[str, float], lists: Lists) -> bool:
    """Whether the model has made a list, or an item, out of talk that was little like asking for that."""
    if "list" in said.lower() or chances.get(call.name, 1) >= _PLAINLY_ASKED:
        return False
    if call.name == "list_add":
        return lists.named(call.arguments.get("list", "")) not in ("", *USUAL, *lists.names)
    items = call.arguments.get("items", ())
    known = any(lists.touched_on(item) for item in items) or any(item.startswith(_NO_ITEM) for item in items)
    return call.name == "list_remove" and bool(items) and not known


def _restates(call: Call, own: set[str], earlier: list[Call], said: str) -> bool:
    """Whether a question is about what has just been read out. The model would invent a second answer."""
    points_back = not _POINTING.isdisjoint(words(folded(call.arguments.get("question", ""))))
    return any(each.name in _ONLY_TELL for each in earlier) and (
        points_back or len(own) > len(stems(said)) / 2
    )


def _puts_back(call: Call, earlier: list[Call], said: str) -> bool:
    """Having taken something off a list, the model may add scraps of the same words."""
    removals = [each.arguments for each in earlier if each.name == "list_remove"]
    removed = " ".join(item for each in removals for item in each.get("items", ()))
    added = " ".join(call.arguments.get("items", ()))
    moved = any(each.get("list", "") != call.arguments.get("list", "") != "" for each in removals)
    said_again = folded(added) in folded(said).replace(folded(removed), "", 1)  # "not oat milk, just milk"
    meant = moved or (said_again and folded(removed) in folded(said))
    return bool(removed) and not meant and stems(added) <= stems(removed)


def _moves_it_twice(call: Call, earlier: list[Call], said: str) -> bool:
    """The model takes the reason in "make it seven, I'm gone by eight" for a second move."""
    last = _time(earlier[-1]) if earlier and earlier[-1].name == "move" else ""
    between = said.partition(last)[2].partition(_time(call))[0] if last and _time(call) else ""
    corrected = _SECOND_THOUGHTS.intersection(words(folded(between)))
    return bool(last) and not (call.arguments.get("which") or corrected)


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
    return call.name == "note" and other.name in IMPOSSIBLE  # it notes down the message that it cannot send
