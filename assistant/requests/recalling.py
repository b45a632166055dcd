"""Whether a turn is a question for the memory. Left to itself, a small model would make up the answer."""

from pathlib import Path

from assistant.life.life import Life
from assistant.memory.store import Memory
from assistant.remembering.grounding import may_ask
from assistant.remembering.sources import tells
from assistant.requests import people
from assistant.safety.crisis import EVERYDAY
from assistant.safety.lexicon import Lexicon
from assistant.safety.likeness import Likeness
from assistant.text.wording import folded, seeks_advice
from assistant.times.dating import days_in
from perception.words import words

_EXAMPLES = Lexicon(Path(__file__).with_name("examples.txt"))
_ACTIONS = ("recall", "recap", "describe")
# A turn's likeness to those actions' examples is about 1 for a copy of one, and 0 for any other talk.
_SURE = 0.72
_OTHER_QUESTION, _OWN_QUESTION, _LOOSE_FORM = 0.2, 0.35, 0.47
# What is added to that likeness, if the memory is consulted.
_OF_THEIR_LIFE = 0.25
_UNRELATED, _CLOSENESS = 0.17, 1.2  # a cosine, and the weight of what the closest memory has above it
_FEWER_EXAMPLES, _A_NAMED_DAY = 1.5, 2  # factors, in choosing among the three
_MOST_WORDS = 24  # a longer turn may tell as much as it asks, so the model reads it
FRAGMENT = 9  # words, of a question such as "that herb I hate"
_LOOKED_AT = 5  # memories
_FIRST_PERSON = {"i", "my", "we", "our", "us", "i'm", "im", "i've", "ive"}
_ASKING = {"what", "whats", "where", "wheres", "when", "whens", "who", "whos", "how"}


class Recalling:
    """Call it with a turn for the action that answers it from memory, or for "" if there is none."""

    def __init__(self, life: Life) -> None:
        self._life = life
        examples = {name: turns + EVERYDAY.entries.get(name, []) for name, turns in _EXAMPLES.entries.items()}
        # "When is my bill due" may well be something that they have said, unlike the weather.
        examples["look_up"] = [turn for turn in examples["look_up"] if not _personal(turn)]
        examples["talk"] += people.EXAMPLES["talk"]  # "why did he hurt me" is no question for the memory
        self._likeness = Likeness(life.embed, examples, _ACTIONS) if life.embed else None

    def __call__(self, text: str) -> str:
        if not (self._likeness and self._life.remembers) or len(text.split()) > _MOST_WORDS:
            return ""
        scores = dict(zip(_ACTIONS, self._likeness(text), strict=True))
        likeness = sum(scores.values())
        if _least(text) <= likeness < _SURE:
            with self._life.carefully():
                likeness += _evidence(self._life.memory, text)
        scores["describe"] *= _FEWER_EXAMPLES
        if days_in(text, self._life.wall().date()):  # an odd verb for talking can hide a question about a day
            scores["recap"] *= _A_NAMED_DAY
        return max(scores, key=scores.__getitem__) if likeness >= _SURE else ""


def _least(text: str) -> float:
    """The likeness from which what the memory holds may settle it. That depends on the turn's form."""
    row = words(folded(text))
    if may_ask(text) and not seeks_advice(text):
        return _OWN_QUESTION if _personal(text) else _OTHER_QUESTION
    fragment = len(row) <= FRAGMENT and row[:1] in (["that"], ["those"])
    return _LOOSE_FORM if fragment or not _ASKING.isdisjoint(row) else _SURE


def _personal(text: str) -> bool:
    return not _FIRST_PERSON.isdisjoint(words(folded(text)))


def _evidence(memory: Memory, text: str) -> float:
    hits = [hit for hit in memory.closest(text, _LOOKED_AT) if hit[0].text != text and tells(memory, hit[0])]
    closeness = max([0, *(cosine - _UNRELATED for _, cosine in hits)])
    return _OF_THEIR_LIFE * _personal(text) + _CLOSENESS * closeness
