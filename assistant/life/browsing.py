"""What the Memory tab lists, and how it learns that this has changed."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager

from assistant.life.controls import Controls
from assistant.life.showing import Fields, shown
from assistant.memory import paging
from assistant.memory.database import Database
from assistant.memory.facts import Fact
from assistant.memory.paging import Shelf
from assistant.memory.store import FILE, Memory

_CLOSEST = 5  # in meaning, offered when no memory has the words


def browse(
    owner: Controls, query: str, numbers: Mapping[Shelf, int], keep: Mapping[Shelf, Sequence[int]]
) -> Fields:
    """One page of each shelf."""
    with _reading(owner) as db:
        pages = {
            shelf: paging.page(db, shelf, query, numbers.get(shelf, 1), keep.get(shelf, ()))
            for shelf in paging.SHELVES
        }
    closest = [] if any(page.total for page in pages.values()) else owner.memory.recall(query, _CLOSEST)
    shelves: Fields = {
        shelf: {
            "memories": [_filed(owner.memory, each) for each in page.items],
            "page": page.number,
            "pages": page.pages,
            "total": page.total,
        }
        for shelf, page in pages.items()
    }
    return shelves | {"closest": [shown(each) for each in closest]}


def version(owner: Controls) -> str:
    """Cheap enough to ask for every second, and holds none of the words."""
    with _reading(owner) as db:
        stamp = paging.stamp(db)
    return str(hash((stamp, owner.memory.summary, *owner.memory.descriptions())))


@contextmanager
def _reading(owner: Controls) -> Iterator[sqlite3.Connection]:
    """On a connection of its own, so that the conversation never waits for a long search."""
    with closing(Database(owner.home / FILE, read_only=True)) as file, file.transaction() as db:
        yield db


def _filed(memory: Memory, fact: Fact) -> Fields:
    successor = fact.memory.superseded_by
    heir = memory.get(successor) if successor and successor != fact.memory.id else None
    return shown(fact.memory) | {"about": fact.about, "topic": fact.topic, "replaced_by": heir and heir.text}
