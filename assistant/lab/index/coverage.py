"""Takes things that are known to have happened, and looks for each one's cause or trace in the record."""

from collections import Counter
from functools import cache, partial
from pathlib import Path

from assistant.lab.index.measures import Tally
from assistant.memory.recollection import Recollection
from assistant.record import heartbeat
from assistant.record.reading import Stretch, find

_BEATS_KEPT = 0.9  # of those that were due: a busy computer drops a few
_SOURCES, _CAUSES = ("heard", "imported", "corrected", "exchange"), ("heard", "urge")
_MOST_LINES = 300  # each costs a search of the record


def coverage(folder: Path, memories: list[Recollection], recent: list[Stretch]) -> Tally:
    """`recent` is oldest first. A tombstone, or an entry made off the record, is still a trace."""
    tally, first = Tally(), cache(partial(find, folder))

    def began_with(moment: str | None, kinds: tuple[str, ...]) -> bool:
        return bool(moment and (entry := first(moment)) and entry["kind"] in kinds)

    entries = [stretch.last for stretch in recent]
    late = {str(each["content"].get("text")) for each in entries if each["content"].get("late")}
    for memory in memories:
        if memory.trust != "inference":
            tally.add("memories", began_with(memory.moment, _SOURCES) or memory.text in late)
    said = (each for each in entries if each["kind"] == "say")
    spoken = ((each["momentId"], str(each["content"].get("utterance"))) for each in said)
    for moment, _ in list(dict.fromkeys(spoken))[-_MOST_LINES:]:
        tally.add("spoken lines", began_with(moment, _CAUSES))

    calls = Counter[str]()
    beats: int | None = None  # None until a rest has been seen from its beginning
    slowing = False  # an older release's heartbeats kept their first pace, and do not name the next
    for entry, stretch in zip(entries, recent, strict=True):
        kind, own = entry["kind"], entry["momentId"] == f"m{entry['seq']}"
        moment = "" if own else entry["momentId"]  # work that was asked for on a full disk has none
        if kind == "call":
            calls[moment] += 1
        elif kind == "result" and (calls[moment] or _began_within(moment, entries[0]["seq"])):
            tally.add("tool results", calls[moment] > 0)
            calls[moment] = max(calls[moment] - 1, 0)
        elif kind == "heartbeat" and beats is not None:
            beats, slowing = beats + stretch.count, "next" in entry["content"]
        elif kind == "state":
            rested = entry["content"].get("rested")
            if beats is not None and isinstance(rested, int | float) and rested >= 2 * heartbeat.FIRST:
                due = heartbeat.due(rested) if slowing else rested // heartbeat.FIRST
                tally.add("rests", beats >= _BEATS_KEPT * max(due - 1, 1))
            beats = 0
    return tally


def _began_within(moment: str, seq: int) -> bool:
    return not moment[1:].isdecimal() or int(moment[1:17]) >= seq
