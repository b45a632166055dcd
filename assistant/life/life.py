"""The loop's way to the record and the memory. A failing disk is reported, and never stops the talk."""

import json
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

from assistant.life.backed_memory import BackedMemory, Told
from assistant.life.backlog import MOST_WAITING, Backlog
from assistant.life.catching_up import catch_up
from assistant.memory.recollection import Embed, Note, Recollection, Trust
from assistant.memory.store import FILE
from assistant.messages import Event, Problem
from assistant.record.entry import Entry, storable
from assistant.record.export import EXCHANGE
from assistant.record.home import Home
from assistant.record.record import Record
from perception.lane import Run

# Where each of the loop's events goes in the record, and which of its fields.
_RECORDED = {
    "expression": ("perception", ("label",)),
    "thought": ("self", ("text",)),
    "held": ("judgment", ("text", "why")),
    "lapsed": ("judgment", ("reason", "why")),
    "say": ("action", ("text", "reason", "utterance", "outside")),
    "cut": ("action", ("text", "utterance")),
    "did": ("action", ("action", "outcome", "text")),
    "state": ("self", ("state", "why", "dreamed", "rested")),
    "error": ("world", ("text",)),
}
_OF_A_MOMENT = ("thought", "held", "say", "cut", "did")  # these belong to the turn or urge that caused them
_TAIL_BYTES = 400_000  # of the record that are searched for recent talk
_PAST_EXCHANGES = (
    30_000_000  # bytes of other programs' exchanges that the search passes over: a second's work
)
_MOST_REQUESTS = 100
_MOST_OVERHEARD = 5000  # lines that wait to be embedded: a minute's work
_UNSAVED = {"reminder": "reminders", "item": "list items", "rule": "rules", "limit": "rules"}  # are missed
_SOURCE_CHARACTERS = 500  # as when the line was first shown
_JUMP = 60.0  # seconds between the wall clock and ours that are more than drift


class Life:
    def __init__(
        self,
        home: Home,
        embed: Embed | None,
        wall: Callable[[], datetime],
        run: Run,
        remembers: bool = True,
        identified: bool = False,
    ) -> None:
        self.wall, self.embed, self.remembers, self.identified = wall, embed, remembers, identified
        self.state = "awake"
        self.off_record = False
        self.memory = BackedMemory(home.path / FILE, embed)  # first: it may refuse a newer file
        self.record = Record(home.path, wall)
        self.problems: deque[str] = deque(self.record.notices, maxlen=8)  # for the loop to pass on
        self.requests: deque[str] = deque(maxlen=_MOST_REQUESTS)  # the moments of the latest
        self.turn: str | None = None  # the moment of the user's latest turn
        self.erasures = 0  # how often the owner has set about forgetting
        self._run = run
        self._writing = threading.Lock()  # the proxy and the owner's controls write too
        self._overheard = threading.Semaphore(_MOST_OVERHEARD)
        self._moment: str | None = None
        self._unwritten: deque[tuple[Told, bool]] = deque(maxlen=MOST_WAITING)  # with whether it was spoken
        self._backlog = Backlog(self.memory, self.problems.append)
        self._unsaved: set[str] = set()  # the kinds of thing that were set off the record
        self._failing = False
        self._offset: float | None = None
        self._catch_up()
        self.witness("world", "start", {"life": home.life.id})

    def close(self) -> None:
        with suppress(Problem):
            self._record_late()
        if self.state == "rest":  # the last heartbeat may be minutes old
            self.witness("world", "stop", {})
        self.record.close()
        self.memory.close()

    def witness(
        self, layer: str, kind: str, content: Mapping[str, Any], moment: str | None = None
    ) -> str | None:
        """Appends an entry, and returns its moment, or None if it could not be written."""
        if self.off_record and layer != "vitality" and kind != "state":
            content = {"offRecord": True}
        try:
            self._record_late()
            moment = self._append(layer, kind, content, moment)
        except Problem as problem:
            if not self._failing:
                self.problems.append(f"{problem} Until then, what is said is not being saved.")
            self._failing = True
            return None
        self._failing = False
        if self._backlog.waiting:  # the disk may have room again
            self._run(self._backlog.store)
        return moment

    def switch_record(self, off: bool) -> None:
        self.off_record = False  # the switch itself is always on the record
        self.witness("world", "off the record", {"on": off})
        self.off_record = off
        if self._unsaved and not off:
            dropped = " and ".join(sorted(self._unsaved))
            self.problems.append(
                f"The {dropped} that you set off the record were not saved. Set again any that you need."
            )
            self._unsaved.clear()

    def begin(self, reason: str, why: str, moment: str | None = None, **scores: float | None) -> None:
        """An unprompted call to the model starts a moment of its own, unless a turn's words are behind it."""
        self._moment = self.witness("judgment", "urge", {"reason": reason, "why": why, **scores}, moment)

    def resume(self, moment: str | None) -> None:
        """What follows belongs to an earlier turn, and is forgotten with it."""
        self._moment = moment

    def observe(self, event: Event) -> None:
        if (kind := event["type"]) in _RECORDED:
            layer, fields = _RECORDED[kind]
            content = {name: event[name] for name in fields if name in event}
            if kind == "say" and "sources" in event:  # without their words, so that forgetting leaves none
                content["sources"] = [
                    [each["id"], int(datetime.fromisoformat(each["time"]).timestamp())]
                    for each in event["sources"]
                ]
            self.witness(layer, kind, content, self._moment if kind in _OF_A_MOMENT else None)

    def heard(self, text: str, spoken: bool) -> bool:
        """Stores a turn, and says whether it is safely on disk."""
        self._moment = self.turn = moment = self.witness("perception", "heard", self._heard(text, spoken))
        if not self.off_record:
            self._remember(turn := Told(storable(text), self.wall(), moment))
            if moment is None:
                self._unwritten.append((turn, spoken))
        return moment is not None and not self.off_record

    def settle(self) -> None:
        """Waits until every turn so far is in the memory, and drops those that a full disk kept out."""
        self.erasures += 1
        with self._writing:
            self._unwritten.clear()
        self._run(self._backlog.settle)
        self._run((done := threading.Event()).set)
        done.wait()

    def recall(self, text: str, before: datetime | None, characters: int) -> list[Recollection]:
        with self.carefully():
            if self.remembers:
                return self.memory.relevant(text, before, characters)
        return []

    def only_asked(self) -> None:
        """The latest turn told nothing, so it is never to be a source or a fact."""
        with self.carefully():
            if self.remembers and self.turn and not self.off_record:
                self.memory.facts.mark_asked(self.turn)

    def requested(self) -> None:
        """The latest turn set or changed something. It stays a source, but facts from it would go stale."""
        if self.turn:
            self.requests.append(self.turn)

    def recalled(self, memories: list[Recollection]) -> None:
        if memories:
            self.witness("memory", "recalled", {"ids": [each.id for each in memories]}, self._moment)

    def related(self, text: str) -> list[Recollection]:
        """The closest memories, however weak the likeness, without the turns that are never a source."""
        with self.carefully():
            if self.remembers:
                return [each for each in self.memory.recall(text) if not self.memory.facts.was_asked(each)]
        return []

    def keep(self, kind: str, said: str, data: str, moment: str | None, again: bool = False) -> int | None:
        """Stores something that is to stand, and returns its id, or None if it was not stored.

        With `again`, it was said on the record and has been stored before.
        """
        if again or not self.off_record:
            with self.carefully():
                id = self.memory.commitments.add(kind, said, data, self.wall(), moment)
                self.witness("judgment", "kept", {"id": id, "what": kind}, moment)
                return id
        elif kind in _UNSAVED:
            self._unsaved.add(_UNSAVED[kind])
        return None

    def learnt(self, text: str, trust: Trust, moment: str | None) -> None:
        """Remembers the result of some work. It is forgotten with the turn that asked for it."""

        def add() -> None:
            with self.carefully():
                sources = tuple(each.id for each in self.memory.of_moments([moment or ""])[:1])
                self.memory.add([Note(text, sources=sources)], self.wall(), moment, trust)

        if self.remembers and not self.off_record and moment:
            self._run(add)

    def overheard(self, text: str, moment: str) -> None:
        """Remembers a line about another program's exchange, as outside content. It does not wait."""

        def add(note: Note) -> None:
            self._overheard.release()
            with self.carefully():
                self.memory.add([note], self.wall(), moment, "outside")

        if self.remembers and not self.off_record and self._overheard.acquire(blocking=False):
            self._run(partial(add, Note(text, self.wall())))

    def background(self) -> tuple[str, str]:
        """The current self-description, and the summary of earlier talk."""
        with self.carefully():
            if self.remembers:
                return "".join(each.text for each in self.memory.descriptions()[-1:]), self.memory.summary
        return "", ""

    def recent_talk(self) -> list[Event]:
        """The latest turns and lines as events, oldest first, each with its wall `time`."""
        talk: list[Event] = []
        numbers: dict[tuple[str, int], int] = {}
        why: dict[str, Event] = {}  # for each moment, what prompted its unprompted line
        for entry in reversed(list(self._latest())):
            kind, content = entry["kind"], entry["content"]
            if kind == "urge" and isinstance(content.get("why"), str):
                why[entry["momentId"]] = {"why": content["why"]}
            if kind in ("heard", "say", "cut", "did") and isinstance(content.get("text"), str):
                event = {"type": kind, "at": 0, "time": entry["t"], "text": content["text"]}
                if kind == "did":
                    event |= {name: content.get(name) for name in ("action", "outcome")}
                elif kind != "heard":  # negative, so that no live utterance has the same number
                    key = entry["momentId"], content.get("utterance", 0)
                    event |= {"utterance": numbers.setdefault(key, -entry["seq"])}
                    event |= {"reason": content.get("reason", "reply")} if kind == "say" else {}
                    event |= why.get(entry["momentId"], {}) if event.get("reason", "reply") != "reply" else {}
                    event |= {"outside": True} if content.get("outside") else {}
                    event |= self._sources(content.get("sources"))
                talk.append(event)
        return talk

    def clock_jump(self, now: float) -> float:
        """Seconds by which the wall clock has just moved against ours: forwards when a laptop has slept."""
        offset, self._offset = self._offset, self.wall().timestamp() - now
        if offset is None or abs(jump := self._offset - offset) < _JUMP:
            return 0.0
        self.witness("world", "clock", {"jumped": round(jump)})
        if jump < 0:
            self.problems.append("The computer's clock went back. The record keeps its order all the same.")
        return jump

    @contextmanager
    def carefully(self) -> Iterator[None]:
        try:
            yield
        except Problem as problem:
            self.problems.append(str(problem))

    def _sources(self, recorded: object) -> Event:
        """Those that are still remembered. The time tells them apart in a memory that was rebuilt."""
        found = []
        for each in recorded if isinstance(recorded, list) else ():
            with suppress(Problem, TypeError, ValueError):
                id, seconds = each
                if (one := self.memory.get(id)) and int(one.time.timestamp()) == seconds:
                    time = one.time.isoformat(timespec="seconds")
                    found.append({"id": id, "text": one.text[:_SOURCE_CHARACTERS], "time": time})
        return {"sources": found} if found else {}

    def _latest(self) -> Iterator[Entry]:
        """Newest first. A busy proxy must not hide the talk, so its entries are counted apart."""
        room = _TAIL_BYTES
        for entry in self.record.tail(room + _PAST_EXCHANGES, vitality=False):
            if not entry["kind"].startswith(EXCHANGE):
                room -= len(json.dumps(entry, ensure_ascii=False).encode(errors="replace"))
                if room < 0:
                    return
                yield entry

    def _catch_up(self) -> None:
        """The words are restored before anything can erase, or they could come back behind the eraser."""

        def embed() -> None:
            with self.carefully():
                self.memory.embed_restored()

        try:
            if loss := catch_up(self.record, self.memory):
                self.problems.append(loss)
        except Problem as problem:
            self._backlog.whole = False
            self.problems.append(f"{problem} The memory will catch up from the record at the next start.")
        self._run(embed)

    def _append(self, layer: str, kind: str, content: Mapping[str, Any], moment: str | None = None) -> str:
        mode = "identified" if self.identified else "witnessing"
        return self.record.append(
            layer, kind, content, state=self.state, mode=mode, moment=moment, durable=kind == "heard"
        )["momentId"]

    def _heard(self, text: str, spoken: bool) -> dict[str, Any]:
        return {"text": text, "spoken": spoken, "remember": self.remembers}

    def _record_late(self) -> None:
        """Writes the turns that a full disk kept out of the record."""
        with self._writing:
            while self._unwritten:
                turn, spoken = self._unwritten[0]
                late = {"late": True, "saidAt": turn.time.timestamp()}
                moment = self._append("perception", "heard", self._heard(turn.text, spoken) | late)
                self._unwritten.popleft()
                self._remember(replace(turn, moment=moment, late=True))

    def _remember(self, turn: Told) -> None:
        if self.remembers:
            self._run(partial(self._backlog.add, turn))
