from datetime import UTC, datetime, timedelta

import pytest

from assistant.memory.store import Memory
from assistant.models.embedder import Embedder


class Life:
    """A memory, and a clock that moves on with each thing said."""

    def __init__(self, path, embed):
        self.path, self.memory, self.now = path, Memory(path, embed), datetime(2027, 1, 4, 9, tzinfo=UTC)

    def say(self, *texts, apart=timedelta(seconds=20)):
        for text in texts:
            self.now += apart
            heard = self.memory.heard(text, self.now, f"moment {self.now:%X}")
        return heard

    def recall(self, query, limit=10):
        return [each.text for each in self.memory.recall(query, limit)]

    def relevant(self, text, before=None, budget=300):
        return [each.text for each in self.memory.relevant(text, before, budget)]

    def on_disk(self):
        return b"".join(file.read_bytes() for file in self.path.parent.iterdir()).lower()


@pytest.fixture(scope="session")
def embed():
    return Embedder(lambda *_: None)


@pytest.fixture
def life(tmp_path, embed):
    life = Life(tmp_path / "memory.sqlite", embed)
    yield life
    life.memory.close()
