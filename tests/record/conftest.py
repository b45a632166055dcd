from datetime import datetime, timedelta, timezone

import pytest

from assistant.record.home import Home
from assistant.record.record import Record


class Diary:
    """A home with an open record, a clock to set, and ways to meddle with the file."""

    def __init__(self, folder):
        self.folder, self.path = folder, folder / "record.jsonl"
        self.now = datetime(2027, 1, 4, 9, tzinfo=timezone(timedelta(hours=2)))
        self.reopen()

    def reopen(self):
        """Without closing first, as after a kill."""
        self.record = Record(self.folder, lambda: self.now)
        return self.record.notices

    def add(self, layer, kind, content, **options):
        return self.record.append(layer, kind, content, state="awake", mode="witnessing", **options)

    def hear(self, *texts, **options):
        return [self.add("perception", "heard", {"text": text}, **options) for text in texts]

    def say(self, *pieces):
        moment = None
        for piece in pieces:
            moment = self.add("action", "say", {"text": piece, "reason": "reply"}, moment=moment)["momentId"]
            self.beat()

    def beat(self):
        return self.add("vitality", "heartbeat", {"level": 100})

    def lines(self):
        return self.path.read_bytes().splitlines(keepends=True)

    def put(self, lines):
        self.path.write_bytes(b"".join(lines))

    def holds(self, text):
        return any(
            text.encode() in file.read_bytes() for file in self.folder.iterdir() if file.stat().st_size
        )


@pytest.fixture
def diary(tmp_path):
    with Home(tmp_path / "home") as home:
        yield Diary(home.path)
