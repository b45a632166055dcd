"""Narrows the menu to the actions that a turn could be asking for, by its likeness to examples.

A small model picks badly among fifty actions, and well among five. The shortlist never chooses a deed: the
model still says whether there is one, which it is, and with what words.
"""

from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from assistant.requests.intents import EXAMPLES, Intents, Scores
from assistant.requests.routing import ROUTED
from assistant.text.wording import sentences

_HEADINGS = [name for name in EXAMPLES if name not in ROUTED]
_NO_DEED = np.isin(_HEADINGS, ["talk", "cannot_contact", "cannot_order", "cannot_control", "look_up"])
# A score is about 1 for a copy of an example. To stay on the list, an action needs:
_BESIDE_TALK = 0.35  # this share of what the headings with no deed score together,
_BESIDE_BEST = 0.55  # and this share of the best action's score,
_CLEAR = 0.3  # unless it has this much, as a second request in the same turn may.
_TALK = -0.2  # at or below this lead, the turn is clearly talk
_SURE = 0.45  # a lead this large, either way, is seldom wrong
_TELLS, _SURELY_TELLS = ("talk", "remember"), 0.8  # so it is too, with this chance of these headings
_RECALLING = np.isin(_HEADINGS, ["recall", "recap", "describe"])
_PART, _STEP = 8, 4  # words; speech may hold two requests and no full stop
_LEANING = 10  # words
_MOST_PARTS = 6  # sentences, and as many pieces of them, at a few milliseconds each


@dataclass(frozen=True)
class Shortlist:
    """As it stands, it rules nothing out."""

    ruled_out: frozenset[str] = frozenset()
    lead: float = _TALK  # of the likeliest action over talk: about 1 for a sure request, and -1 for sure talk
    has_action: bool = False  # it lists one, and is not clearly talk: a call must then be from the list
    beside_memory: bool = False  # some part of it surely asks for a deed, and not for a memory
    chatter: bool = False  # it is clearly talk, and too long to lean on an earlier turn as "and butter" does
    scores: Scores = field(
        default_factory=dict
    )  # of each deed, in whichever part of the turn is most like it

    @property
    def sure(self) -> bool:
        return abs(self.lead) >= _SURE


class Shortlister:
    def __init__(self, intents: Intents) -> None:
        self._intents = intents

    def __call__(self, text: str) -> Shortlist:
        if not self._intents(text):
            return Shortlist()
        wholes = [*dict.fromkeys([text, *sentences(text)[-_MOST_PARTS:]])]
        pieces = [piece for sentence in sentences(text) for piece in _pieces(sentence)][-_MOST_PARTS:]
        scores = np.array(
            [[each[name] for name in _HEADINGS] for each in map(self._intents, (*wholes, *pieces))]
        )
        best, no_deed = scores[:, ~_NO_DEED].max(axis=1), scores[:, _NO_DEED].sum(axis=1)
        counts = best >= np.maximum(_CLEAR, no_deed)  # a part of the turn counts only if it clearly asks
        counts[0] = True
        kept = scores[0] >= max(_BESIDE_TALK * no_deed[0], min(_BESIDE_BEST * best[0], _CLEAR))
        kept[scores[counts].argmax(axis=1)] = True
        has_action = bool(kept[~_NO_DEED].any())
        ruled_out = frozenset(compress(_HEADINGS, ~kept if has_action else ~_NO_DEED))
        # A piece is left out of this, since it may have lost the "my wife" of "my wife stops me when…".
        lead = float((best - no_deed)[: len(wholes)][counts[: len(wholes)]].max())
        beside_memory = bool((scores[counts][:, ~_RECALLING & ~_NO_DEED] >= _SURE).any())
        talk = lead <= _TALK or sum(map(self._intents.chances(text).__getitem__, _TELLS)) >= _SURELY_TELLS
        chatter = talk and not beside_memory and len(text.split()) > _LEANING
        deeds = dict(compress(zip(_HEADINGS, scores[counts].max(axis=0).tolist(), strict=True), ~_NO_DEED))
        return Shortlist(ruled_out, lead, has_action and lead > _TALK, beside_memory, chatter, deeds)


def _pieces(sentence: str) -> list[str]:
    words = sentence.split()
    starts = range(0, len(words) - _STEP, _STEP) if len(words) > _PART + 1 else ()
    return [" ".join(words[at : at + _PART]) for at in starts]
