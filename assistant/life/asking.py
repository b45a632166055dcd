"""What the owner has asked to erase, kept while the record is still being searched for it."""

import hashlib
import json
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field

from assistant.life.erasing import Opened
from assistant.life.matching import musings
from assistant.memory.spellings import Wanted
from assistant.memory.store import Memory
from assistant.record.forget import passages


@dataclass(frozen=True)
class Asked:
    """It holds no words. Nothing has been erased yet, so their hashes are enough to find them again."""

    delete: int | None = None  # a memory's id; the rest is for forgetting a text
    salt: str = ""
    forms: list[tuple[int, str]] = field(default_factory=list)  # the length and hash of each
    moments: list[str] = field(default_factory=list)
    keys: list[str] | None = None
    whole: bool = False

    def words(self, lives: Iterable[Opened]) -> tuple[str, bool]:
        """The text, if it is anywhere, and whether it counts only as whole words."""
        texts = {text for life in lives for text in _texts(life)}
        for form, (size, digest) in enumerate(self.forms):
            for text in (Wanted.forms_of(each)[form] for each in texts if size):
                for at in range(len(text) - size + 1):
                    if _digest(self.salt, text[at : at + size]) == digest:
                        return text[at : at + size], self.whole or form > 0
        return "", self.whole


def to_forget(text: str, moments: Sequence[str], keys: Sequence[str] | None, whole: bool) -> Asked:
    salt = secrets.token_hex(16)
    forms = [(len(each), _digest(salt, each)) for each in Wanted(text).forms] if text else []
    return Asked(None, salt, forms, [*moments], None if keys is None else [*keys], whole)


@contextmanager
def kept(memory: Memory, asked: Asked) -> Iterator[None]:
    """`erasing.resolve` takes it away. So does a failure, which the owner is told of."""
    memory.eraser.asked = json.dumps(asdict(asked))
    try:
        yield
    except Exception:
        memory.eraser.asked = ""
        raise


def left_in(memory: Memory) -> Asked | None:
    return Asked(**json.loads(stored)) if (stored := memory.eraser.asked) else None


def _texts(life: Opened) -> Iterator[str]:
    for memory, _, about in life.memory.everything():
        yield from (memory.text, about)
    for row in life.memory.commitments.all(withheld=True):
        yield from (row.said, *row.words)
    yield from (each["text"] for each in musings(life.memory))
    yield from (text for passage in passages(life.record.folder) for text in passage.texts)


def _digest(salt: str, text: str) -> str:
    return hashlib.sha256(f"{salt}{text}".encode()).hexdigest()
