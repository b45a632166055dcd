"""Finds the stored memories that a turn corrects, and marks them out of date."""

import sqlite3
from datetime import datetime
from functools import partial

from assistant.memory import corrections
from assistant.memory.database import with_inferences
from assistant.memory.recollection import Embed
from assistant.memory.search import holding, rows
from assistant.text.wording import statements, stems, terms

_JUST_SAID_SECONDS = 600  # within which "it" can mean the statement before
_PLACE_OR_NOT = "a city or country to live in", "software or a product"
_LOOKED_AT = 40  # newest memories for each word of a correction


def corrected(
    db: sqlite3.Connection, text: str, time: datetime, embed: Embed | None
) -> list[tuple[sqlite3.Row, str]]:
    """The memories that a turn corrects, each with how it would now read."""
    if not corrections.may_correct(text):
        return []
    latest = "SELECT * FROM memories WHERE origin IN ('talk', 'restated') AND at BETWEEN ? AND ?"
    span = time.timestamp() - _JUST_SAID_SECONDS, time.timestamp()
    said = db.execute(f"{latest} AND superseded_by IS NULL ORDER BY id DESC LIMIT 3", span).fetchall()
    for old in [row for row in said if statements(row["text"])][:1]:
        if restated := corrections.replace_detail(old["text"], text, just_said=True):
            return [(old, restated)]
    ids = {id for term in terms(corrections.subject(text)) for id in holding(db, term, _LOOKED_AT)}
    olds = [
        row
        for row in rows(db, ids)
        if row["origin"] != "dream" and row["trust"] != "outside" and row["at"] <= span[1]
        if len(row["text"]) <= corrections.MOST_CHARACTERS and statements(row["text"])
    ]
    is_place = partial(_is_place, embed)
    singles = [(old, new) for old in olds if (new := corrections.replace_single(old["text"], text, is_place))]
    details = [(old, new) for old in olds if (new := corrections.replace_detail(old["text"], text, False))]
    return singles or (details if len({frozenset(stems(new)) for _, new in details}) == 1 else [])


def supersede(db: sqlite3.Connection, old: int, new: int) -> None:
    """Also marks what was inferred from `old`, and the earlier correction that it may be a restatement of."""
    earlier = "SELECT superseded_by FROM memories JOIN sources ON id = source WHERE inference = ?"
    for stale in with_inferences(db, [old, *(row[0] for row in db.execute(earlier, (old,)))]):
        if stale.superseded_by is None:
            db.execute("UPDATE memories SET superseded_by = ? WHERE id = ?", (new, stale.id))


def _is_place(embed: Embed | None, name: str) -> bool:
    if not embed:
        return True
    named, place, other = embed([name, *_PLACE_OR_NOT])
    return bool(named @ place > named @ other)
