"""The owner's controls: look into a life, correct it, and make it forget. No message can reach them."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from dataclasses import asdict
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from assistant.memory.graph import linked
from assistant.memory.recollection import Recollection
from assistant.memory.store import FILE, Memory
from assistant.messages import Problem
from assistant.record import forget as choosing
from assistant.record.entry import VOUCHER, Entry, is_tombstone
from assistant.record.export import EXCHANGE, EXCHANGE_REPLY
from assistant.record.home import Home, check, lives
from assistant.record.reading import entries
from assistant.record.record import Record
from assistant.text.wording import folded, stems

IMPORTED = "imported"  # the kind of entry that all the notes of one file share as their source
_CORRECTED = "corrected"
_RELAYED = (EXCHANGE, EXCHANGE_REPLY)  # these two and their line of memory are forgotten together
_FOUND = 50  # memories in one search: a few screens
_SHOWN, _SHOWN_CHARACTERS = 20, 300  # entries, and memories, in a preview; the rest are only counted
_REACH = (
    "Forgetting something you said also erases the reply and thoughts of that moment, what was learned from "
    "it, the summary, and any self-description that shares a word with it. Other wordings elsewhere, exports "
    "and backups are not reached."
)

Fields = dict[str, Any]  # ready for JSON


class Controls:
    """Use it only while holding the `Home`. Any thread may call it, and any call may raise Problem."""

    def __init__(
        self,
        home: Path,
        record: Record,
        memory: Memory,
        wall: Callable[[], datetime],
        witness: Callable[[str, str, Fields], str | None],
        forgetting: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        self.home, self._record, self.memory = home, record, memory
        self.wall, self._witness, self._forgetting = wall, witness, forgetting
        self.erasing = threading.Lock()  # one at a time, and none across a restart

    def overview(self) -> Fields:
        life = check(self.home)
        return {
            "life": life and asdict(life),
            "summary": self.memory.summary,
            "descriptions": [
                {"text": each.text, "time": each.time.isoformat()} for each in self.memory.descriptions()
            ],
        }

    def search(self, query: str) -> list[Fields]:
        """Those with the very words first, superseded or not, then the closest. No query gives the newest."""
        if not folded(query):
            return [shown(each) for each in self.memory.recent(_FOUND)]
        found = [*self.memory.matches(query)[::-1][:_FOUND], *self.memory.recall(query, _FOUND // 5)]
        return [shown(each) for each in list(dict.fromkeys(found))[:_FOUND]]

    def source(self, id: int) -> Fields:
        """The entry that a memory came from, and the memories it was inferred from."""
        moment = self._get(id).moment
        entry = self._record.find(moment) if moment else None
        return {"entry": entry and _excerpt(entry), "sources": [shown(m) for m in self.memory.sources(id)]}

    def graph(self) -> Fields:
        memories, links = linked(self.memory)
        return {"memories": [shown(each) for each in memories], "links": [asdict(each) for each in links]}

    def correct(self, id: int, text: str) -> Fields:
        if not (text := text.strip()):
            raise Problem("The correction is empty. Write the right words, or delete the memory.")
        with self.erasing, self._forgetting():
            self._record.redact(_traces(self.memory, self.memory.family([self._get(id).id])))
            moment = self._witness("memory", _CORRECTED, {"text": text, "replaces": id})
            return shown(self.memory.correct(id, text, self.wall(), moment))

    def delete(self, id: int) -> Fields:
        with self.erasing, self._forgetting():
            redacted = self._record.redact(_traces(self.memory, self.memory.family([self._get(id).id])))
            return self._noted("deleted", redacted, len(self.memory.delete(id)))

    def matching(self, text: str, moments: Sequence[str] = ()) -> Fields:
        """What `forget` would erase: how many entries and memories, and the first few of each."""
        found: list[Fields] = []
        remembered: list[Fields] = []
        for folder in lives(self.home):
            with self._memory_of(folder, read_only=True) as memory:
                holding, memories = _holding(folder, memory, text, moments)
                which, earlier = _traces(memory, memories, holding), {"earlier": folder != self.home}
                chosen = {entry["hash"] for entry in holding}
                others = (e for e in entries(folder) if e["hash"] not in chosen and which(e))
                if holding or memories:
                    found += [_excerpt(entry) | earlier for entry in (*holding, *others)]
                musings = _musings(memory, text) if text else []
                remembered += [each | earlier for each in (*map(shown, memories), *musings)]
        return {
            "entries": len(found),
            "memories": len(remembered),
            "shown": {
                name: [each | {"text": _around(each["text"], text)} for each in items[:_SHOWN]]
                for name, items in (("entries", found), ("memories", remembered))
            },
            "reach": _REACH,
        }

    def forget(self, text: str, moments: Sequence[str] = ()) -> Fields:
        """Erases whatever holds the text, and those moments' turns. With moments, the text may be empty."""
        redacted = erased = 0
        with self.erasing, self._lives() as opened, self._forgetting():
            for record, memory in opened:
                holding, memories = _holding(record.folder, memory, text, moments)
                erased += len(memories) + len(_musings(memory, text) if text else ())
                # The record goes first: after a crash, the memories still say what else must go.
                redacted += record.redact(_traces(memory, memories, holding))
                memory.delete(*(each.id for each in memories))
                memory.commitments.forget_moments([*moments], expiring=False)
                if text:
                    memory.forget(text)
            return self._noted("forgot", redacted, erased)

    def expire(self, cutoff: datetime) -> Fields:
        """Retention. With nothing due it is quick, and does not interrupt the conversation."""
        redacted = erased = 0
        with self.erasing, self._lives() as opened, ExitStack() as stack:
            begin = cache(lambda: stack.enter_context(self._forgetting()))
            for record, memory in opened:
                redacted += choosing.expire(record, cutoff, begin)
                musings = {each["text"] for each in _musings(memory, "")}
                if memory.older(cutoff):
                    begin()
                if memories := memory.forget_before(cutoff):
                    # By whole texts, since a day's talk shares a word with nearly everything since.
                    gone = musings - {each["text"] for each in _musings(memory, "")}
                    gone |= {each.text for each in memories if each.trust == "inference"}
                    redacted += record.redact(_traces(memory, memories, texts=gone))
                    erased += len(memories)
            return self._noted("expired", redacted, erased)

    def _get(self, id: int) -> Recollection:
        if not (found := self.memory.get(id)):
            raise Problem("That memory is no longer there. Search again.")
        return found

    def _noted(self, kind: str, redacted: int, erased: int) -> Fields:
        counts = {"entries": redacted, "memories": erased}
        if redacted or erased:
            self._witness("memory", kind, counts)
        return counts

    def _memory_of(self, folder: Path, read_only: bool) -> AbstractContextManager[Memory]:
        if folder == self.home:
            return nullcontext(self.memory)
        return closing(Memory(folder / FILE, None, read_only))

    @contextmanager
    def _lives(self) -> Iterator[list[tuple[Record, Memory]]]:
        """All are held before any is changed, since a kept life may be running as a home of its own."""
        with ExitStack() as stack:
            opened = [(self._record, self.memory)]
            for folder in lives(self.home):
                if folder != self.home:
                    stack.enter_context(Home(folder, self.wall))
                    record = stack.enter_context(Record(folder, self.wall))
                    opened.append((record, stack.enter_context(self._memory_of(folder, read_only=False))))
            yield opened


def shown(memory: Recollection) -> Fields:
    return {
        "text": memory.text,
        "time": memory.time.isoformat(timespec="seconds"),
        "kind": memory.kind,
        "trust": memory.trust,
        "id": memory.id,
        "superseded": memory.superseded_by is not None,
    }


def _excerpt(entry: Entry) -> Fields:
    words = entry["content"].get("text")
    return {
        "text": words if isinstance(words, str) else "; ".join(sorted(choosing.words_of(entry))),
        "time": entry["t"],
        "kind": entry["kind"],
        "seq": entry["seq"],
        "forgotten": is_tombstone(entry),
    }


def _around(text: str, wanted: str) -> str:
    """A long text is cut to the part with the match."""
    if len(text := " ".join(text.split())) <= _SHOWN_CHARACTERS:
        return text
    start = max(0, folded(text).find(folded(wanted)) - _SHOWN_CHARACTERS // 3)
    end = start + _SHOWN_CHARACTERS
    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))


def _musings(memory: Memory, text: str) -> list[Fields]:
    """The summary and the self-descriptions, where they hold the text."""
    kept = [("summary", memory.summary), *(("description", each.text) for each in memory.descriptions())]
    return [{"kind": kind, "text": held} for kind, held in kept if held and folded(text) in folded(held)]


def _holding(
    folder: Path, memory: Memory, text: str, moments: Sequence[str]
) -> tuple[list[Entry], list[Recollection]]:
    """The entries and memories that hold the text or are those moments' turns, with the turns' memories."""
    holding = list(choosing.matches(folder, text)) if text or not moments else []
    known = {entry["momentId"] for entry in holding if entry["kind"] == "heard"}
    if wanted := {*moments} - known:
        holding += [e for e in entries(folder) if e["momentId"] in wanted and e["kind"] == "heard"]
    turns = memory.of_moments([each["momentId"] for each in holding if each["kind"] in ("heard", *_RELAYED)])
    return holding, memory.family([each.id for each in (*(memory.matches(text) if text else ()), *turns)])


def _traces(
    memory: Memory, erased: list[Recollection], holding: Sequence[Entry] = (), texts: set[str] | None = None
) -> Callable[[Entry], bool]:
    """Chooses the `holding` entries, whole moments of the user's erased words, and what dreams made of them.

    A dream's entry counts if it shares a word with what is erased or, given `texts`, holds one of those.
    """
    turns = [entry for entry in holding if entry["kind"] == "heard"]
    moments = {entry["momentId"] for entry in turns} | {m.moment for m in erased if m.trust == "user"}
    spoken = {entry["momentId"] for entry in holding if entry["kind"] == "say"}
    touched = {entry["momentId"] for entry in holding} | {m.moment for m in erased}
    late = {m.text for m in erased if m.moment is None}  # heard while the disk was full, recorded afterwards
    hashes = {entry["hash"] for entry in holding}
    damaged = [entry for entry in holding if not entry["hash"]]
    said = [*(each.text for each in erased), *(text for turn in turns for text in choosing.words_of(turn))]
    words = stems(" ".join(said)) - {"user"}
    commitments = {each.text for each in memory.inferences()} - {each.text for each in erased}

    def derived(text: str) -> bool:
        if texts is not None:
            return any(each in text for each in texts)
        return text.removeprefix("Learned: ") not in commitments and not words.isdisjoint(stems(text))

    def which(entry: Entry) -> bool:
        if entry["hash"] in hashes:
            return bool(entry["hash"]) or entry in damaged
        if entry["layer"] == "vitality" or entry["kind"] in (IMPORTED, "state") or is_tombstone(entry):
            return False
        if entry["kind"] in _RELAYED:
            return entry["momentId"] in touched
        if entry["kind"] == "heard" and not late.isdisjoint(choosing.words_of(entry)):
            return True
        if entry["momentId"] in moments or (entry["momentId"] in spoken and entry["layer"] == "action"):
            return True
        dreamt = entry["layer"] in ("memory", "self") and entry["kind"] not in (_CORRECTED, VOUCHER)
        return dreamt and any(map(derived, choosing.words_of(entry)))

    return which
