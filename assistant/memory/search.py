"""Ranks memories by their words, their meaning, their neighbours and the names they share."""

import json
import math
import re
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from assistant.text.wording import names, statements, terms

Vector = NDArray[np.float32]

_MOST_TERMS = 24  # of a query; with the next, this bounds the time that one takes
_MOST_POSTINGS = 8000  # newest memories read for a term; a commoner term says little anyway
_SHORTLIST = 60  # memories that words and meaning each put forward
_ROUGH_SHORTLIST = 300  # chosen by the signs of their vectors alone, then compared properly
_TALK_SECONDS = 1800  # memories further apart than this are not one conversation
# The parts of a score, where holding every term of the query counts 1.
_MEANING = 1.0  # times the cosine
_NEARBY = {-2: 0.5, -1: 0.7, 1: 0.4, 2: 0.3}  # a term that only a neighbour has, by the neighbour's place
_NEARBY_MEANING = 0.5  # times the best neighbour's cosine
_LABEL = 0.25  # the query names the speaker or heading, as in "Priya: ..."
_LINK = 0.15  # it shares a rare name with one of the best
_LENGTH = 0.05  # for each factor of e in length: a longer memory tells more
_QUESTION = -1.0  # the user only asked, which answers nothing
_LINKED_FROM, _RARE = 2, 12  # how many of the best are followed, and the most memories a linking name is in


@dataclass(frozen=True)
class Hit:
    row: sqlite3.Row
    cosine: float


def packed(vector: Vector) -> tuple[bytes, bytes]:
    """A vector as it is stored: its signs, and a byte for each dimension."""
    scaled = np.round(vector * (127 / max(float(np.abs(vector).max()), 1e-9)))
    return np.packbits(vector > 0).tobytes(), scaled.astype(np.int8).tobytes()


def holding(db: sqlite3.Connection, term: str, most: int = _MOST_POSTINGS) -> NDArray[np.int64]:
    """The ids of the newest memories with a term. A term is only letters and digits, so is safe to quote."""
    newest = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid DESC LIMIT ?"
    ids = db.execute(f"SELECT group_concat(rowid) FROM ({newest})", (f'"{term}"', most)).fetchone()[0]
    return np.fromstring(ids or "", np.int64, sep=",")


def rows(db: sqlite3.Connection, ids: Iterable[int], history: bool = False) -> list[sqlite3.Row]:
    """These memories, oldest first. Superseded ones are left out, unless `history` is wanted."""
    chosen = "id IN (SELECT value FROM json_each(?))" + " AND superseded_by IS NULL" * (not history)
    listed = json.dumps([int(each) for each in ids])
    return db.execute(f"SELECT * FROM memories WHERE {chosen} ORDER BY id", (listed,)).fetchall()


class Search:
    """Keeps only the vectors' signs in memory, 48 bytes each, and reads the rest as it needs them."""

    def __init__(self) -> None:
        self._ids = np.zeros(0, np.int64)
        self._signs = bytearray()

    def rank(
        self, db: sqlite3.Connection, query: str, vector: Vector | None, limit: int, history: bool = False
    ) -> list[Hit]:
        last = db.execute("SELECT max(id) FROM memories").fetchone()[0] or 0
        asked = terms(query)[:_MOST_TERMS]
        postings = [holding(db, term) for term in asked]
        weights = np.array([np.log(1 + last / (len(ids) + 0.5)) if len(ids) else 0 for ids in postings])
        weights = weights / (weights.sum() or 1)
        by_words = np.zeros(last + 1)
        for ids, weight in zip(postings, weights, strict=True):
            by_words[ids] += weight
        worded = np.flatnonzero(by_words)[::-1]  # the newer wins a tie
        most = max(_SHORTLIST, limit)
        seeds = {
            *worded[np.argsort(-by_words[worded], kind="stable")[:most]],
            *self._near(db, vector, most, history),
        }
        found = rows(db, {seed + step for seed in seeds for step in (0, *_NEARBY)}, history)
        if not found:
            return []
        scores = _scores(found, postings, weights, vector) + [_commitments(row, asked) for row in found]
        ranked = {row["id"]: (score, row) for score, row in zip(scores, found, strict=True)}
        for row in _linked(db, [found[i] for i in np.argsort(-scores)[:_LINKED_FROM]], asked):
            if row["id"] not in ranked:
                ranked[row["id"]] = (
                    _scores([row], postings, weights, vector)[0] + _commitments(row, asked),
                    row,
                )
            ranked[row["id"]] = ranked[row["id"]][0] + _LINK, row
        order = sorted(ranked.values(), key=lambda pair: (-pair[0], -pair[1]["at"]))
        best = [row for _, row in order[:limit]]
        return [Hit(row, float(cosine)) for row, cosine in zip(best, _cosines(best, vector), strict=True)]

    def _near(self, db: sqlite3.Connection, vector: Vector | None, most: int, history: bool) -> list[int]:
        if vector is None:
            return []
        self.catch_up(db)
        wanted = np.frombuffer(packed(vector)[0], np.uint64)
        signs = np.frombuffer(self._signs, np.uint64).reshape(-1, len(wanted))
        distances = np.zeros(len(signs), np.uint16)
        for column, bits in zip(signs.T, wanted, strict=True):  # quicker than summing along short rows
            distances += np.bitwise_count(column ^ bits)
        rough = rows(
            db, self._ids[np.argsort(distances, kind="stable")[: max(_ROUGH_SHORTLIST, most)]], history
        )
        return [rough[i]["id"] for i in np.argsort(-_cosines(rough, vector))[:most]]

    def catch_up(self, db: sqlite3.Connection) -> None:
        """Reads the signs of memories added since the last time, by this process or another."""
        newer = "SELECT id, signs FROM memories INDEXED BY embedded WHERE id > ? AND signs IS NOT NULL"
        cursor = db.execute(newer, (int(self._ids[-1]) if len(self._ids) else 0,))
        while batch := cursor.fetchmany(5000):
            self._ids = np.append(self._ids, [row[0] for row in batch])
            self._signs = self._signs + b"".join(row[1] for row in batch)


def _cosines(found: list[sqlite3.Row], vector: Vector | None) -> Vector:
    if vector is None:
        return np.zeros(len(found), np.float32)
    stored = b"".join(row["vector"] or bytes(len(vector)) for row in found)
    matrix = np.frombuffer(stored, np.int8).reshape(-1, len(vector)).astype(np.float32)
    products = np.einsum("ij,j->i", matrix, vector)  # unlike @, this wakes no pool of threads
    return np.asarray(products / np.maximum(np.linalg.norm(matrix, axis=1), 1), np.float32)


def _scores(
    found: list[sqlite3.Row],
    postings: list[NDArray[np.int64]],
    weights: NDArray[np.float64],
    vector: Vector | None,
) -> NDArray[np.float64]:
    """Words and meaning. An answer often has neither, and borrows them from the question before it."""
    ids, times = np.array([row["id"] for row in found]), np.array([row["at"] for row in found])
    spoken = np.array([row["kind"] == "episode" for row in found])  # facts stand alone
    own = np.array([np.isin(ids, each, kind="table") for each in postings], float).reshape(-1, len(ids))
    cosines = _cosines(found, vector)
    held, around = own, cosines * max(_NEARBY.values())
    for step, share in _NEARBY.items():
        other = np.searchsorted(ids, ids + step).clip(max=len(ids) - 1)
        beside = (ids[other] == ids + step) & (abs(times[other] - times) <= _TALK_SECONDS)
        credit = share * (beside & spoken & spoken[other])
        held, around = np.maximum(held, own[:, other] * credit), np.maximum(around, cosines[other] * credit)
    return np.asarray((weights[:, None] * held).sum(axis=0) + _MEANING * cosines + _NEARBY_MEANING * around)


def _commitments(row: sqlite3.Row, asked: list[str]) -> float:
    """What a memory's form adds to its score."""
    text = row["text"]
    label = re.match(r"([^:\n]{1,40}): ", text)
    score = _LENGTH * math.log(min(len(text), 300) + 1)
    if label and any(term in asked for term in terms(label[1])):
        score += _LABEL
    if row["origin"] == "talk" and not statements(text[:1000]):
        score += _QUESTION
    return score


def _linked(db: sqlite3.Connection, best: list[sqlite3.Row], asked: list[str]) -> list[sqlite3.Row]:
    """Memories about the same people and things. The word index is the list of links."""
    ids: set[int] = set()
    for name in {name for row in best for name in names(row["text"])[:4]}.difference(asked):
        if len(sharing := holding(db, name, _RARE + 1)) <= _RARE:
            ids.update(sharing.tolist())
    return rows(db, ids | {row["id"] for row in best})
