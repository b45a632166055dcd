"""Which memories are worth their place in a prompt. For most turns, none is."""

from dataclasses import replace

from assistant.memory.database import recollection
from assistant.memory.recollection import Embed, Recollection
from assistant.memory.search import Hit, Vector
from assistant.text.kin import who
from assistant.text.wording import asks_about_past, folded, sentences, statements, stems

_MOST, _CONSIDERED = 3, 5
# The least cosine between a turn and a memory, by whether they share a word.
_ASKED = {True: 0.34, False: 0.40}  # the user is asking about their own life
_UNASKED = {True: 0.50, False: 0.70}  # anything else, where a stray memory does more harm than a missed one
_EVERY_WORD = 0.12  # off the bar for having every word of the turn, as a sentence on several things may
_BEHIND_BEST = 0.12  # of cosine: a memory this much worse than the best is about something else
_SHARED_WORDS = 0.6  # with no vectors: the share of the turn's words that a memory must have
_WHOLE_CHARACTERS = 160  # a longer memory is cut to its best sentence
_LEAST_ROOM = 40  # characters; a memory cut to fewer says nothing
_SENTENCES_COMPARED = 2  # of a long memory; each costs a few milliseconds
_EMPTY = stems("called name favourite favorite like user")  # sharing one of these is not sharing a topic


def choose(
    hits: list[Hit], turn: str, vector: Vector | None, embed: Embed | None, room: int
) -> list[Recollection]:
    """The hits that clear the bar and fit in `room` characters, oldest first."""
    scored = [(*_excerpt(hit, turn, vector, embed), hit.row) for hit in hits[:_CONSIDERED]]
    scored.sort(key=lambda each: -each[0])
    chosen: list[Recollection] = []
    for margin, part, row in scored:
        if margin < max(0, scored[0][0] - _BEHIND_BEST):
            break
        if any(stems(part) - _EMPTY <= stems(other.text) for other in chosen):
            continue
        if len(chosen) < _MOST and (len(part) <= room or (not chosen and room >= _LEAST_ROOM)):
            chosen.append(replace(recollection(row), text=_shortened(part, turn, room)))
            room -= len(chosen[-1].text)
    return sorted(chosen, key=lambda each: (each.time, each.id))


def _excerpt(hit: Hit, turn: str, vector: Vector | None, embed: Embed | None) -> tuple[float, str]:
    """How far a memory is above the bar, and the part of it that bears on the turn."""
    text, asked = hit.row["text"], asks_about_past(turn)
    wanted = stems(turn) - _EMPTY or (stems(turn) if asked else set())
    telling = asked or len(wanted) > 1  # one word in common, unasked, is chance
    parts = statements(text) if hit.row["origin"] == "talk" else sentences(text)
    if not parts or not wanted or (who(turn) and who(text) and not who(turn) & who(text)):
        return -1, ""
    if len(whole := " ".join(parts)) <= _WHOLE_CHARACTERS:
        parts = [whole]
    parts = sorted(parts, key=lambda part: -len(wanted & stems(part)))[:_SENTENCES_COMPARED]
    if vector is None or embed is None:
        share = len(wanted & stems(parts[0])) / len(wanted)
        return (share - _SHARED_WORDS if telling else -1), parts[0]
    bars = _ASKED if asked else _UNASKED
    if not wanted & stems(text) and hit.cosine < bars[True]:
        return -1, ""  # not worth embedding its sentences
    cosines = [hit.cosine] if folded(parts[0]) == folded(text) else (embed(parts) @ vector).tolist()
    return max(
        (cosine - bars[bool(wanted & stems(part))] + _EVERY_WORD * (telling and wanted <= stems(part)), part)
        for cosine, part in zip(cosines, parts, strict=True)
    )


def _shortened(text: str, turn: str, room: int) -> str:
    """At most `room` characters of a sentence, from a little before the first word that it shares."""
    if len(text) <= room:
        return text
    words, wanted = text.split(), stems(turn)
    first = next((i for i, word in enumerate(words) if stems(word) & wanted), 0)
    rest = ("…" if first > 4 else "") + " ".join(words[max(first - 4, 0) :])
    return rest if len(rest) <= room else rest[: room - 1].rsplit(" ", 1)[0] + "…"
