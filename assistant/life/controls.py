"""The owner's controls: look into a life, correct it, and make it forget. No message can reach them."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import asdict
from datetime import datetime
from functools import cache
from pathlib import Path

from assistant.life import asking, erasing, planning, traces
from assistant.life.asking import Asked
from assistant.life.erasing import HERE, Lives
from assistant.life.matching import Match, Search, gathered, listed, musings
from assistant.life.showing import Fields, around, excerpt, shown
from assistant.life.traces import CORRECTED, IMPORTED
from assistant.memory.commitments import Row
from assistant.memory.graph import linked
from assistant.memory.recollection import Recollection
from assistant.memory.spellings import Fit
from assistant.memory.store import Memory
from assistant.messages import Problem
from assistant.record.forget import expire, passages
from assistant.record.home import check
from assistant.record.record import Record
from assistant.text.wording import folded

__all__ = ["IMPORTED", "Controls", "Fields", "shown"]

_FOUND = 50  # memories in one search: a few screens
_SHOWN = 20  # entries, and memories, in a preview; the rest are only counted
_REACH = (
    "Forgetting something you said also erases the reply and thoughts of that moment, what was learned or "
    "set from it, the summary, and any self-description that shares a word with it. Other wordings "
    "elsewhere, exports and backups are not reached."
)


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
        self._lives = Lives(home, record, memory, wall)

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
        return {"entry": entry and excerpt(entry), "sources": [shown(m) for m in self.memory.sources(id)]}

    def graph(self) -> Fields:
        memories, links = linked(self.memory)
        return {"memories": [shown(each) for each in memories], "links": [asdict(each) for each in links]}

    def correct(self, id: int, text: str) -> Fields:
        if not (text := text.strip()):
            raise Problem("The correction is empty. Write the right words, or delete the memory.")
        with self._turn_to_erase():
            old = self._get(id)
            with self._letting_go([row for row in traces.set_by(self.memory, [old]) if not row.lasting]):
                erasure = traces.plan_to_correct(self.home, self.memory, old, text).erasure
                moment = self._witness("memory", CORRECTED, {"text": text, "replaces": id})
                with self.memory.together():
                    new = self.memory.reword(old, text, self.wall(), moment)
                    self.memory.supersede([each.id for each in traces.source_turns(self.memory, old)], new.id)
                    erasing.resolve(self.memory, {HERE: erasure})
                erasing.finish(self._lives.current)
                return shown(new)

    def delete(self, id: int) -> Fields:
        """Erases a memory with its echoes, and a fact with the turn that it came from."""
        with self._turn_to_erase():
            target = self._get(id)
            going = traces.going_with(self.memory, target)
            with self._letting_go(going), asking.kept(self.memory, Asked(delete=id)):
                erased = planning.deletion(self._lives.current[HERE], id)
                return self._noted("deleted", erasing.finish(self._lives.current), erased)

    def matching(self, text: str, moments: Sequence[str] = (), *, whole: bool = False) -> Fields:
        """What `forget` would erase: how many entries and memories, the first few, and the things to tick."""
        search = Search(text, moments, whole, self.wall())
        matches: list[Match] = []
        items: dict[str, list[Fields]] = {"entries": [], "memories": []}
        for name, folder, memory in self._lives.read():
            matches += (found := search.matches(name, memory, passages(folder)))
            held, earlier = planning.for_matches(folder, memory, found).held, {"earlier": name != HERE}
            kept = [{"kind": row.kind, "text": row.shown} for row in held.commitments]
            items["entries"] += [excerpt(entry) | earlier for entry in held.entries]
            items["memories"] += [e | earlier for e in (*map(shown, held.memories), *kept, *held.musings)]
        offered, beyond = listed(matches)
        return {name: len(each) for name, each in items.items()} | {
            "shown": {
                name: [each | {"text": around(each["text"], text)} for each in some[:_SHOWN]]
                for name, some in items.items()
            },
            "reach": _REACH,
            "matches": [each.shown(text) for each in offered],
            "more": len(beyond),
        }

    def forget(
        self,
        text: str,
        moments: Sequence[str] = (),
        keys: Sequence[str] | None = None,
        *,
        whole: bool = False,
    ) -> Fields:
        """Erases whatever holds the text, and those moments' turns. With moments, the text may be empty.

        With `keys`, only those matches go, and any whole words that were beyond the list. With `whole`,
        the text does not count inside a longer word.
        """
        search = Search(text, moments, whole, self.wall())
        with self._turn_to_erase(), self._lives.held() as opened:
            # The loop cannot wait for the record to be read, so the memory alone says what it must not keep.
            first = search.matches(HERE, self.memory, ())
            likely = gathered(m for m in first if keys is None or m.key in keys or m.fit is Fit.WHOLE)
            going = [*likely.commitments, *traces.set_by(self.memory, likely.memories)]
            asked = asking.to_forget(text, moments, keys, whole)
            with self._letting_go(going), asking.kept(self.memory, asked):
                erased = planning.forgetting(opened, search, asked)
                return self._noted("forgot", erasing.finish(opened), erased)

    def finish(self) -> None:
        """Ends an erasure that a kill or a full disk cut short. With none, it is quick."""
        with self._turn_to_erase():
            pass

    def expire(self, cutoff: datetime) -> Fields:
        """Retention. With nothing due it is quick, and does not interrupt the conversation."""
        redacted = erased = 0
        with self.erasing, self._lives.held() as opened, ExitStack() as stack:
            begin = cache(lambda: stack.enter_context(self._forgetting()))
            for record, memory in ((life.record, life.memory) for life in opened.values()):
                redacted += expire(record, cutoff, begin)
                mused = {each["text"] for each in musings(memory)}
                if memory.older(cutoff):
                    begin()
                if memories := memory.forget_before(cutoff):
                    # By whole texts, since a day's talk shares a word with nearly everything since.
                    gone = mused - {each["text"] for each in musings(memory)}
                    gone |= {each.text for each in memories if each.trust == "inference"}
                    redacted += record.redact(traces.traces(memory, memories, texts=gone))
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

    @contextmanager
    def _turn_to_erase(self) -> Iterator[None]:
        """Any earlier erasure is finished first."""
        with self.erasing:
            if self._lives.unfinished():
                with self._lives.held() as opened, self._forgetting():
                    erased = planning.again(opened, self.wall())
                    self._noted("forgot", erasing.finish(opened), erased)
            yield

    @contextmanager
    def _letting_go(self, going: Sequence[Row]) -> Iterator[None]:
        """The loop drops the user's words, but keeps to all its commitments except these."""
        with ExitStack() as stack, self.memory.commitments.withholding(going):  # the inner one ends first
            stack.enter_context(self._forgetting())
            yield
