"""What matters to a turn though it shares no word with it: an allergy, when a dish comes up."""

from functools import cache

from assistant.life.life import Life
from assistant.memory.recollection import Embed, Recollection
from assistant.memory.search import Vector
from assistant.text.wording import folded

_OF_FOOD = [
    "cooking a dish for dinner",
    "ordering food at a restaurant",
    "eating a snack or a cake",
    "a recipe",
]
_ABOUT_FOOD = 0.3  # cosine with any of those
_SIGNS = ("allerg", "intoleran", "coeliac", "celiac")
_LOOKED_AT, _MOST = 8, 2


def for_turn(life: Life, text: str) -> list[Recollection]:
    if (
        not (life.remembers and life.embed)
        or (_anchors(life.embed) @ life.embed([text])[0]).max() < _ABOUT_FOOD
    ):
        return []
    with life.carefully():
        close = life.memory.recall("allergic allergy intolerant coeliac celiac food", _LOOKED_AT)
        facts = [each for each in close if each.kind == "fact" and each.trust != "outside"]
        return [each for each in facts if any(sign in folded(each.text) for sign in _SIGNS)][:_MOST]
    return []


@cache
def _anchors(embed: Embed) -> Vector:
    return embed(_OF_FOOD)
