"""What the user means to get done today: the recent end of their to-do list."""

from datetime import datetime

from assistant.day.lists import TO_DO, Lists
from assistant.initiative.commitment_kinds import ListItem
from assistant.initiative.commitments import Kept
from assistant.initiative.meaning import Meaning
from assistant.text.person import yours
from assistant.text.wording import folded, joined, stems
from assistant.times.moments import wall

_NAMED = 4  # are read aloud; the page has them all
ANY_TASK = stems("finish done start go make sort bit thing stuff today finally need")
_EMPTY = {"the", "that", "my", "a", "for", "do", "finish"}
_SHARED_WORD, _SAME_TASK = 0.25, 0.6  # what a word in common adds to a cosine, and what the sum must reach


def of_today(lists: Lists, now: datetime) -> list[Kept[ListItem]]:
    """Those that were added today, or are left from yesterday."""
    since = wall(now.date(), -24, now).timestamp()
    return [each for each in lists.items(TO_DO) if each.at >= since]


def named(tasks: list[Kept[ListItem]]) -> str:
    more = [f"{len(tasks) - _NAMED} more"] * (len(tasks) > _NAMED)
    return joined([*(yours(each.value.text) for each in tasks[:_NAMED]), *more])


def closeness(one: str, other: str, meaning: Meaning) -> float:
    """Above 0 if they are about the same thing, as "rang the vet" and "call the vet" are."""
    shared = bool(stems(one) & stems(other) - ANY_TASK)
    return meaning.likeness(one, other) + _SHARED_WORD * shared - _SAME_TASK


def same(one: str, other: str) -> bool:
    """Whether they have the same words in any order, like "Leeds invoice" and "invoice for Leeds"."""
    return {*folded(one).split()} - _EMPTY == {*folded(other).split()} - _EMPTY


def meant(words: str, tasks: list[Kept[ListItem]], meaning: Meaning) -> Kept[ListItem] | None:
    best = max(tasks, key=lambda each: closeness(words, each.value.text, meaning), default=None)
    return best if best and closeness(words, best.value.text, meaning) > 0 else None
