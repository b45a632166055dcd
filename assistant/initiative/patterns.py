"""Notices a face that keeps following a subject, and remembers that as an inference with its count."""

from collections import Counter

from assistant.initiative.commitments import MOST, Commitments, Sequel
from assistant.life.life import Life
from assistant.memory.recollection import Note
from assistant.text.wording import stems, terms

_TIMES, _SHARE = 3, 0.6  # how often, and after what share of its mentions, a face must have followed a word
_SHORTEST_TERM = 4  # letters
_CAUSE = "a possible cause"


def followed(life: Life, commitments: Commitments, said: str, face: str) -> str | None:
    """Notes that a face followed these words. If that makes a pattern, it is remembered and returned."""
    commitments.add(Sequel(face), said)
    commitments.remove(*(each.id for each in commitments.of(Sequel)[:-MOST]))
    before = [each.said for each in commitments.of(Sequel) if each.value.face == face]
    counts = Counter(stem for text in before for stem in stems(text))
    found = []
    with life.carefully():
        for term in terms(before[-1]):
            if len(term) >= _SHORTEST_TERM and (times := counts[min(stems(term), default="")]) >= _TIMES:
                mentions = life.memory.mentions(term, MOST)
                if times >= _SHARE * len(mentions):
                    found.append((times, len(term), term, mentions))
        if not found:
            return None
        times, _, term, mentions = max(found, key=lambda each: each[:2])
        start = f"Looking {face} has followed talk of “{term}”"
        text = f"{start} {times} times out of {max(times, len(mentions))}: {_CAUSE}."
        sources = tuple(each.id for each in mentions if each.text in before)
        life.memory.outdate([each.id for each in life.memory.inferences() if each.text.startswith(start)])
        life.memory.add([Note(text, sources=sources)], life.wall(), trust="inference")
        life.witness("memory", "pattern", {"text": text})
        return text
    return None


def known(life: Life) -> list[str]:
    with life.carefully():
        return [m.text for m in life.memory.inferences() if _CAUSE in m.text and m.superseded_by is None]
    return []
