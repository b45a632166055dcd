"""The links that the inspection page draws between memories."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from assistant.memory.graph import Link, linked
from assistant.memory.recollection import Note
from assistant.memory.store import Memory

NOW = datetime(2027, 1, 4, 9, tzinfo=UTC)


def by_first_letter(texts):
    return np.eye(384, dtype=np.float32)[[ord(text[0].lower()) for text in texts]]


@pytest.fixture
def memory(tmp_path):
    with closing(Memory(tmp_path / "memory.sqlite", by_first_letter)) as memory:
        yield memory


def test_an_empty_memory_has_no_graph(memory):
    assert linked(memory) == ([], [])


def test_only_close_memories_are_linked_and_only_once(memory):
    apples, apricots, _ = memory.add([Note("Apples"), Note("Apricots"), Note("Boats")], NOW)
    assert linked(memory)[1] == [Link(apples.id, "close_to", apricots.id)]


def test_a_correction_is_linked_as_one_and_not_as_close(memory):
    old = memory.heard("My dog is called Rex.", NOW, None)
    new = memory.heard("My dog is called Max.", NOW + timedelta(seconds=9), None)
    memory.supersede([old.id], new.id)
    between = [link for link in linked(memory)[1] if {link.start, link.end} == {old.id, new.id}]
    assert between == [Link(old.id, "superseded_by", new.id)]


def test_old_sources_are_drawn_in_but_the_graph_stays_small(memory):
    old = memory.add([Note(f"Old {n}") for n in range(100)], NOW - timedelta(days=9))
    memory.add([Note(f"New {n}") for n in range(40)], NOW - timedelta(days=1))
    [guess] = memory.add([Note("Guess", NOW, tuple(each.id for each in old))], NOW, trust="inference")
    memories, links = linked(memory)
    assert len(memories) == 45 and Link(guess.id, "inferred_from", old[0].id) in links
    assert {end for link in links for end in (link.start, link.end)} <= {each.id for each in memories}
