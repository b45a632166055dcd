"""Files a fact under one of a few topics, whatever word the model had for it."""

from functools import cache

import numpy as np

from assistant.memory.recollection import Embed
from assistant.memory.search import Vector

_TOPICS = {
    "name": "name",
    "people": "family, relative, friend, relationship",
    "pets": "pet, animal",
    "health": "health, medical, allergy, medication",
    "food": "food, diet, drink",
    "work": "work, job, profession, career",
    "study": "education, school, study",
    "home": "home, housing, residence, location",
    "money": "money, finance, cost",
    "getting about": "vehicle, car, transport, commute",
    "things": "belongings, possession, purchase",
    "pastimes": "hobby, sport, activity",
    "plans": "plan, event, appointment, travel",
}
_CLOSE = 0.35  # cosine


def nearest(word: str, embed: Embed | None) -> str:
    if word in _TOPICS or not embed:
        return word
    cosines = _vectors(embed) @ embed([word])[0]
    return [*_TOPICS][int(np.argmax(cosines))] if cosines.max() >= _CLOSE else "other"


@cache
def _vectors(embed: Embed) -> Vector:
    return embed([*_TOPICS.values()])
