"""Whether a turn is a question for the memory. Left to itself, a small model would make up the answer."""

from assistant.life.life import Life
from assistant.memory.facts import USER
from assistant.memory.store import Memory
from assistant.remembering.grounding import may_ask
from assistant.text.wording import asks_about_past, folded, stems
from perception.words import words

_ENOUGH = 0.25  # of the lead that such questions have over anything else that the turn is like
# What counts towards that lead, if the turn has the form of a question.
_OF_THEIR_LIFE, _A_CLOSE_MEMORY, _A_KNOWN_NAME = 0.3, 0.25, 0.45
_CLOSE = 0.4, 0.65  # cosines; a memory that passes both counts twice
_MOST_WORDS = 24  # a longer turn may tell as much as it asks, so the model reads it
_LOOKED_AT = 5  # memories
_FIRST_PERSON = {"i", "my", "we", "our", "i'm", "im", "i've", "ive"}


def is_for_memory(life: Life, text: str, lead: float) -> bool:
    if not life.remembers or len(text.split()) > _MOST_WORDS:
        return False
    if (
        lead >= _ENOUGH
        or lead + _OF_THEIR_LIFE + 2 * _A_CLOSE_MEMORY + _A_KNOWN_NAME < _ENOUGH
        or not may_ask(text)
    ):
        return lead >= _ENOUGH
    with life.carefully():
        return lead + _evidence(life.memory, text) >= _ENOUGH
    return False


def _evidence(memory: Memory, text: str) -> float:
    hits = [(each, cosine) for each, cosine in memory.closest(text, _LOOKED_AT) if each.text != text]
    people = [
        fact.about for fact in memory.facts.current([each.id for each, _ in hits]) if fact.about != USER
    ]
    speakers = [each.text[:30].rpartition(": ")[0] for each, _ in hits if each.trust == "user"]
    named = bool(stems(" ".join(each for each in (*people, *speakers) if each.istitle())) & stems(text))
    personal = named or bool(_FIRST_PERSON.intersection(words(folded(text))))
    close = personal * sum(any(cosine >= bar for _, cosine in hits) for bar in _CLOSE)
    return _OF_THEIR_LIFE * asks_about_past(text) + _A_CLOSE_MEMORY * close + _A_KNOWN_NAME * named
