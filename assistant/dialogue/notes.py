"""The bracketed notes that tell the model what it cannot hear: the time, a face, a memory, a reason."""

from datetime import datetime

from assistant.memory.recollection import Recollection
from perception.percepts import Label

LOOKS = {
    "angry": "tense",
    "disgust": "put off",
    "fear": "worried",
    "happy": "cheerful",
    "sad": "a bit down",
    "surprise": "surprised",
}
UNKNOWN = " [If they have not told you this, say that you don't know.]"
# An inference never passes for the user's words.
_SOURCES = {"user": 'they told you{when}: "{text}"', "inference": 'you took them to mean: "{text}"'}
_OUTSIDE = 'an unchecked source said: "{text}"'


def clock(now: datetime, last_told: datetime | None) -> str:
    day = "" if last_told and last_told.date() == now.date() else f"{now:%A} {now.day} {now:%B %Y}, "
    return f"{day}{now.hour % 12 or 12}:{now:%M} {'am' if now.hour < 12 else 'pm'}"


def remembered(memories: list[Recollection], now: datetime) -> str:
    def one(memory: Recollection) -> str:
        time = memory.time.astimezone(now.tzinfo)
        year = "" if time.year == now.year else f" {time.year}"
        when = "" if time.date() == now.date() or memory.kind == "fact" else f" on {time.day} {time:%B}{year}"
        return _SOURCES.get(memory.trust, _OUTSIDE).format(when=when, text=memory.text)

    return f" [You remember that {'; and '.join(map(one, memories))}]" if memories else ""


def cue(reason: str, face: Label | None, first: bool) -> str:
    """Why the model is to speak unprompted."""
    if reason == "greeting" and first:
        return "[The user has just sat down. Greet them in one sentence.]"
    if reason == "greeting":
        return "[The user is back. Welcome them in one sentence.]"
    if reason == "expression":
        return (
            f"[The user seems {LOOKS.get(face or '')}, at a guess. Say so gently, and ask if that is right.]"
        )
    return "[It has been quiet for a while. Ask the user one light, new question.]"
