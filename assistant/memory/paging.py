"""Every memory, a page at a time, on three shelves: the facts, those that were superseded, and the rest."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from assistant.memory.database import recollection
from assistant.memory.facts import USER, Fact

Shelf = Literal["facts", "history", "said"]

_MOST_WORDS = 12  # of a search, since each is looked for in every memory
_FROM = "FROM memories LEFT JOIN facts USING (id)"
_FACT = "kind = 'fact' AND (about IS NOT NULL OR origin != 'note')"
_NEWEST = "at DESC, id DESC"
_FILED = f"""
    coalesce(about, '') = '', lower(about) != '{USER}', lower(nullif(about, '')),
    coalesce(topic, '') = '', lower(nullif(topic, '')), {_NEWEST}"""
# The index knows a word in its other forms and cases, and `instr` finds it in a script with no spaces.
_HOLDS = """(
    instr(lower(text || ' ' || coalesce(about || ' ' || topic, '')), lower(?))
    OR id IN (SELECT rowid FROM words WHERE words MATCH ?))"""


@dataclass(frozen=True)
class _Layout:
    which: str
    order: str
    size: int


_SHELVES: dict[Shelf, _Layout] = {
    "facts": _Layout(f"{_FACT} AND superseded_by IS NULL", _FILED, 30),
    "history": _Layout(f"{_FACT} AND superseded_by IS NOT NULL", _NEWEST, 10),
    "said": _Layout(f"NOT ({_FACT})", _NEWEST, 10),
}
SHELVES = tuple(_SHELVES)


@dataclass(frozen=True)
class Page:
    items: list[Fact]
    number: int  # from 1
    pages: int
    total: int


def page(db: sqlite3.Connection, shelf: Shelf, query: str, number: int, keep: Sequence[int]) -> Page:
    """Those with every word of the query, and those to `keep` wherever they have moved to.

    A number past the end gives the last page.
    """
    layout = _SHELVES[shelf]
    words = query.replace("\0", " ").split()[:_MOST_WORDS]
    values = [value for word in words for value in (word, '"{}"'.format(word.replace('"', '""')))]
    matching = f"{_FROM} WHERE {' AND '.join([layout.which, *[_HOLDS] * len(words)])}"
    total = db.execute(f"SELECT count(*) {matching}", values).fetchone()[0]
    pages = max(1, -(-total // layout.size))
    number = min(number, pages)
    on_page = f"SELECT id {matching} ORDER BY {layout.order} LIMIT {layout.size} OFFSET ?"
    ids = [id for (id,) in db.execute(on_page, [*values, (number - 1) * layout.size])] if total else []
    chosen = f"SELECT * {_FROM} WHERE id IN (SELECT value FROM json_each(?)) ORDER BY {layout.order}"
    rows = db.execute(chosen, [json.dumps([*ids, *keep])])
    items = [Fact(recollection(row), row["about"] or "", row["topic"] or "") for row in rows]
    return Page(items, number, pages, total)


def stamp(db: sqlite3.Connection) -> tuple[int, ...]:
    """Changes when a memory is added, filed, superseded or erased. Ids are never used again."""
    counts = """SELECT
        (SELECT coalesce(max(id), 0) FROM memories), (SELECT count(*) FROM memories),
        (SELECT count(*) FROM memories WHERE superseded_by IS NOT NULL), (SELECT count(*) FROM facts)"""
    return tuple(db.execute(counts).fetchone())
