"""A real home, written to as the loop would, with the owner's controls on it."""

from contextlib import ExitStack, closing, nullcontext
from datetime import UTC, datetime, timedelta

from assistant.life.controls import Controls
from assistant.memory.recollection import Note
from assistant.memory.store import Memory
from assistant.record.home import Home
from assistant.record.reading import entries
from assistant.record.record import Record


def holds(folder, text):
    files = (file for file in folder.rglob("*") if file.is_file() and file.stat().st_size)
    return any(text.lower().encode() in file.read_bytes().lower() for file in files)


class Lived(ExitStack):
    def __init__(self, path, fresh=False, forgetting=nullcontext):
        super().__init__()
        self.path, self.now = path, datetime(2027, 1, 4, 9, tzinfo=UTC)
        self.home = self.enter_context(Home(path, lambda: self.now))
        if fresh:
            self.home.fresh()
        self.record = self.enter_context(Record(path, lambda: self.now))
        self.memory = self.enter_context(closing(Memory(path / "memory.sqlite", None)))
        self.controls = Controls(path, self.record, self.memory, lambda: self.now, self.witness, forgetting)

    def witness(self, layer, kind, content, moment=None):
        entry = self.record.append(layer, kind, content, state="awake", mode="witnessing", moment=moment)
        return entry["momentId"]

    def talk(self, text, reply=None, thought=None):
        self.now += timedelta(seconds=20)
        moment = self.witness("perception", "heard", {"text": text})
        if thought:
            self.witness("self", "thought", {"text": thought}, moment)
        if reply:
            self.witness("action", "say", {"text": reply, "reason": "reply"}, moment)
        return self.memory.heard(text, self.now, moment)

    def dream(self, turn, fact, summary=None):
        [learned] = self.memory.add([Note(fact, turn.time, (turn.id,))], self.now, turn.moment, "inference")
        self.witness("memory", "facts", {"text": f"Learned: {fact}"})
        if summary:
            self.memory.summary = summary
            self.witness("self", "summary", {"text": f"Summary: {summary}"})
        return learned

    def recorded(self):
        return [entry["content"]["text"] for entry in entries(self.path) if "text" in entry["content"]]
