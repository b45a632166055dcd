"""Finds a text in one life, and groups what holds it into things that a person would recognise."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from assistant.life.showing import Fields, around, excerpt
from assistant.memory.commitments import Row
from assistant.memory.recollection import Recollection
from assistant.memory.spellings import Fit, Wanted
from assistant.memory.store import Memory
from assistant.record.entry import Entry, time_of
from assistant.record.export import EXCHANGE, EXCHANGE_REPLY
from assistant.record.forget import Passage, fingerprint

RELAYED = (EXCHANGE, EXCHANGE_REPLY)  # these two and their line of memory are forgotten together
LISTED = 100  # matches that are offered one by one


@dataclass
class Held:
    """Parts of a life that hold some words."""

    entries: list[Entry] = field(default_factory=list)
    memories: list[Recollection] = field(default_factory=list)
    commitments: list[Row] = field(default_factory=list)
    musings: list[Fields] = field(default_factory=list)  # the summary, and self-descriptions

    def add(self, other: "Held") -> None:
        self.entries += other.entries
        self.memories += other.memories
        self.commitments += other.commitments
        self.musings += other.musings


@dataclass
class Match:
    key: str  # the same in the next search, and with none of the words
    text: str
    time: datetime
    who: Literal["you", "companion", "note"]
    fit: Fit
    held: Held
    named: bool = False  # asked for by its moment, so it needs no tick

    def shown(self, wanted: str) -> Fields:
        return {
            "key": self.key,
            "text": around(self.text, wanted),
            "time": self.time.isoformat(timespec="seconds"),
            "who": self.who,
            "whole": self.fit is Fit.WHOLE,
        }


class Search:
    """For a text, and for the turns of some moments. With moments, the text may be empty."""

    def __init__(self, text: str, moments: Sequence[str], whole: bool, now: datetime) -> None:
        self._wanted = Wanted(text) if text or not moments else None
        self._moments, self._least, self._now = {*moments}, Fit.WHOLE if whole else Fit.INSIDE, now

    def matches(self, life: str, memory: Memory, passages: Iterable[Passage]) -> list[Match]:
        """`life` begins each key, and is empty for the current one."""
        found: dict[str, Match] = {}
        moments = set() if life else self._moments  # a kept life uses the same names for other moments

        def add(match: Match, to: Match | None = None) -> None:
            first = to if to and to.fit >= match.fit else found.setdefault(match.key, match)
            if first is not match:
                first.held.add(match.held)
                if match.fit > first.fit:
                    first.text, first.fit = match.text, match.fit

        for match in (*self._memories(memory, moments), *self._musings(memory)):
            add(match)
        stored = {each.text: each for each in found.values() if not each.key.startswith("turn")}
        recorded = filter(None, (self._recorded(passage, moments) for passage in passages))
        for match in sorted(recorded, key=lambda each: each.held.entries[0]["kind"] not in ("heard", "say")):
            entry = match.held.entries[0]
            if entry["kind"] == "say" or (entry["kind"] == "heard" and not entry["content"].get("late")):
                add(match)
            else:  # it only repeats a memory, as "Learned: ..." does, or is part of a turn's moment
                same = stored.get(match.text) or stored.get(match.text.partition(": ")[2])
                add(match, same or found.get(f"turn {entry['momentId']}"))
        for row in memory.commitments.all(withheld=True):
            if fit := self._fit(row.said, *row.words):
                time = datetime.fromtimestamp(row.at, self._now.tzinfo)
                match = Match(f"kept {row.id}", row.shown, time, "note", fit, Held(commitments=[row]))
                add(match, None if row.lasting else found.get(f"turn {row.moment}"))
        for match in found.values():
            match.key = f"{life} {match.key}".strip()
        return [*found.values()]

    def _fit(self, *texts: str) -> Fit:
        fit = self._wanted.fit(*texts) if self._wanted else Fit.NONE
        return fit if fit >= self._least else Fit.NONE

    def _memories(self, memory: Memory, moments: set[str]) -> Iterable[Match]:
        for each, origin, about in memory.everything():
            named = origin == "talk" and each.moment in moments
            if fit := Fit.WHOLE if named else self._fit(each.text, about):
                key = f"turn {each.moment}" if origin == "talk" and each.moment else f"memory {each.id}"
                if each.trust == "outside" and each.kind == "episode" and each.moment:
                    key = f"relayed {each.moment}"
                held = Held(memories=[each])
                yield Match(
                    key, each.text, each.time, "you" if origin == "talk" else "note", fit, held, named
                )

    def _musings(self, memory: Memory) -> Iterable[Match]:
        for each in musings(memory):
            if fit := self._fit(each["text"]):
                time = datetime.fromisoformat(each["time"]) if "time" in each else self._now
                key = f"{each['kind']} {each.get('time', '')}"
                yield Match(key, each["text"], time, "companion", fit, Held(musings=[each]))

    def _recorded(self, passage: Passage, moments: set[str]) -> Match | None:
        entry, held = passage.entries[0], Held(entries=[*passage.entries])
        kind, moment = entry["kind"], entry["momentId"]
        named = kind == "heard" and moment in moments
        if not (fit := Fit.WHOLE if named else self._fit(*passage.texts)):
            return None
        holding = (each for each in passage.texts if self._fit(each) is fit)
        text, time = next(holding, excerpt(entry)["text"]), time_of(entry) or self._now
        if kind == "heard":
            return Match(f"turn {moment}", text, time, "you", fit, held, named)
        if kind in RELAYED:
            return Match(f"relayed {moment}", text, time, "note", fit, held)
        its_own = entry["layer"] in ("action", "self", "judgment")
        key = f"line {moment or fingerprint(entry)}"
        return Match(key, text, time, "companion" if its_own else "note", fit, held)


def musings(memory: Memory) -> list[Fields]:
    """The summary and the self-descriptions."""
    summary = [{"kind": "summary", "text": text}] if (text := memory.summary) else []
    versions = memory.descriptions()
    return summary + [{"kind": "description", "text": d.text, "time": d.time.isoformat()} for d in versions]


def listed(matches: Iterable[Match]) -> tuple[list[Match], list[Match]]:
    """Those that are offered, and the rest. Oldest first, so that new talk pushes no unticked one off."""
    ranked = sorted(matches, key=lambda each: (-each.fit, each.time.timestamp()))
    return ranked[:LISTED], ranked[LISTED:]


def ticked(matches: Iterable[Match], keys: Iterable[str]) -> set[str]:
    """These keys, and those of the whole words that were too many to be offered."""
    return {*keys, *(each.key for each in listed(matches)[1] if each.fit is Fit.WHOLE)}


def gathered(matches: Iterable[Match]) -> Held:
    held = Held()
    for each in matches:
        held.add(each.held)
    return held
