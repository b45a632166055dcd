"""Which memories are worth their place in a prompt. For most turns, none is."""

from assistant.memory.recollection import Embed
from assistant.memory.search import Hit, Vector
from assistant.memory.wording import asks_about_past, sentences, statements, stems

# The least cosine between a turn and a memory, by whether they share a word.
_ASKED = {True: 0.36, False: 0.45}  # the user is asking about their own life
_UNASKED = {True: 0.55, False: 0.70}  # anything else, where a stray memory does more harm than a missed one
_SHARED_WORDS = 0.6  # with no vectors: the share of the turn's words that a memory must have
_WHOLE_CHARACTERS = 160  # a longer memory is cut to its best sentence
_SENTENCES_COMPARED = 3  # of a long memory; each costs a few milliseconds


def excerpt(hit: Hit, turn: str, vector: Vector | None, embed: Embed | None) -> tuple[float, str]:
    """The part of a memory that bears on a turn, and how far it is above the bar; below zero it is not."""
    text, wanted, asked = hit.row["text"], stems(turn), asks_about_past(turn)
    parts = statements(text) if hit.row["origin"] == "talk" else sentences(text)
    if not parts or not wanted:
        return -1, ""
    if len(whole := " ".join(parts)) <= _WHOLE_CHARACTERS:
        parts = [whole]
    parts = sorted(parts, key=lambda part: -len(wanted & stems(part)))[:_SENTENCES_COMPARED]
    if vector is None or embed is None:
        share = len(wanted & stems(parts[0])) / len(wanted)
        return (share - _SHARED_WORDS + 0.1 * asked if asked or len(wanted) > 1 else -1), parts[0]
    cosines = [hit.cosine] if parts == [text] else (embed(parts) @ vector).tolist()
    bars = _ASKED if asked else _UNASKED
    return max(
        (cos - bars[bool(wanted & stems(part))], part) for cos, part in zip(cosines, parts, strict=True)
    )


def shortened(text: str, turn: str, room: int) -> str:
    """At most `room` characters of a sentence, from a little before the first word that it shares."""
    if len(text) <= room:
        return text
    words, wanted = text.split(), stems(turn)
    first = next((i for i, word in enumerate(words) if stems(word) & wanted), 0)
    rest = ("…" if first > 4 else "") + " ".join(words[max(first - 4, 0) :])
    return rest if len(rest) <= room else rest[: room - 1].rsplit(" ", 1)[0] + "…"
