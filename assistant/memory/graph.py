"""The newest memories and the links between them, for the owner to look at."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from assistant.memory.recollection import Recollection
from assistant.memory.search import Vector
from assistant.memory.store import Memory

_NEWEST, _MOST = 30, 45  # memories, and with the older ones that they point to: more is a tangle on a phone
_CLOSE = 0.4  # cosine: the bar that recall sets for a memory that shares no word with a question
_NEIGHBOURS = 2  # that each memory picks, or one subject becomes a solid knot


@dataclass(frozen=True)
class Link:
    start: int
    kind: Literal["inferred_from", "superseded_by", "close_to"]
    end: int


def linked(memory: Memory) -> tuple[list[Recollection], list[Link]]:
    """Two memories have at most one link, and a recorded one goes before closeness."""
    found = memory.recent(_NEWEST)
    ids = {each.id for each in found}
    links: dict[frozenset[int], Link] = {}
    for each in found:  # which grows as older ones are pointed to
        for link, other in _recorded(memory, each):
            if other.id not in ids and len(found) < _MOST:
                found.append(other)
                ids.add(other.id)
            if other.id in ids:
                links.setdefault(frozenset((link.start, link.end)), link)
    for link in _close(memory.vectors(sorted(ids))):
        links.setdefault(frozenset((link.start, link.end)), link)
    return found, list(links.values())


def _recorded(memory: Memory, one: Recollection) -> list[tuple[Link, Recollection]]:
    links = [(Link(one.id, "inferred_from", source.id), source) for source in memory.sources(one.id)]
    if one.superseded_by and one.superseded_by != one.id and (heir := memory.get(one.superseded_by)):
        links.append((Link(one.id, "superseded_by", heir.id), heir))
    return links


def _close(vectors: dict[int, Vector]) -> list[Link]:
    if not (ids := list(vectors)):
        return []
    matrix = np.stack(list(vectors.values()))
    matrix /= np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1)
    cosines = np.einsum("ik,jk->ij", matrix, matrix)  # unlike @, this wakes no pool of threads
    np.fill_diagonal(cosines, 0)
    return [
        Link(id, "close_to", ids[other])
        for id, row in zip(ids, cosines, strict=True)
        for other in np.argsort(-row)[:_NEIGHBOURS]
        if row[other] >= _CLOSE
    ]
