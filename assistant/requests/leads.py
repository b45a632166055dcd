"""Which topics are to read a turn, and what they have found so far."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

from assistant.models.request import Request
from assistant.requests import calls
from assistant.requests.intents import Scores
from assistant.requests.table import Call
from assistant.requests.topics import OF_ACTION, TOPICS, Topic
from assistant.text.wording import asks

# The chance that makes a topic worth reading for. Less will do just after a deed, as for "and butter".
_LEAST, _LEAST_AFTER_A_DEED, _LEAST_FOR_A_FRAGMENT = 0.2, 0.08, 0.002
_LEAST_FOR_A_YES = 0.03  # while a question is open
_LIKELY, _CERTAIN = 0.6, 0.95  # from which a deed may lack a detail, and from which there has to be one
_WORTH_OFFERING, _IN_DOUBT = 0.01, 0.15  # an action's share of its topic's chance, if that is likely or not
_IN_A_PART = 0.35  # an action's score in any part of the turn, from which it may be a second request
_A_FRAGMENT, _AN_ANSWER = 5, 12  # words
_AN_AFTERTHOUGHT = (2, 3, 4, 5)  # words
_ONLY_TELL, _CLEAR = ("agenda", "list_read"), 0.8  # what one may ask for, and the chance that it needs
_MOST_TOPICS = 2


@dataclass(frozen=True)
class Lead:
    """Some words, and a topic that they may be about."""

    topic: Topic
    said: str
    offered: tuple[str, ...]
    chance: float
    in_a_part: bool = False  # some part of the words clearly asks for one of its actions

    @property
    def likely(self) -> bool:
        return self.chance >= _LIKELY

    def request(self) -> Request:
        return self.topic.request(self.said, self.offered, may_be_talk=self.chance < _CERTAIN)


@dataclass
class Leads:
    """They are read one after another."""

    waiting: list[Lead]
    turn_before: str = ""
    made: list[Call] = field(default_factory=list)

    def take(self, found: list[Call]) -> None:
        """The first has been read. For "put that on my list", it is read again after the turn before."""
        lead = self.waiting.pop(0)
        if self.turn_before and any(map(calls.points_back, found)):
            self.waiting.insert(0, replace(lead, said=f"{self.turn_before} {lead.said}", in_a_part=True))
            self.turn_before = ""
        else:
            self.made += [call for call in found if call not in self.made]
        if self.made:  # a topic that was only a second guess would find the same request again
            self.waiting = [each for each in self.waiting if each.in_a_part]


def found(said: str, chances: Scores, deeds: Scores, lately: Collection[str]) -> list[Lead]:
    """Likeliest first. `deeds` are the shortlist's scores, and `lately` names the last answers' actions."""
    fragment = len(said.split()) <= _A_FRAGMENT
    leads = []
    for topic in TOPICS:
        follows = topic.follows_up and any(
            name in topic.actions and name not in _ONLY_TELL for name in lately
        )
        chance = topic.chance(chances) if topic.follows_up else max(map(chances.__getitem__, topic.actions))
        least = _LEAST if not follows else _LEAST_FOR_A_FRAGMENT if fragment else _LEAST_AFTER_A_DEED
        offered = [name for name in topic.actions if deeds.get(name, 0) >= _IN_A_PART]
        in_a_part = bool(offered)
        if chance >= least:
            share = 0 if follows and fragment else _WORTH_OFFERING if chance >= _LIKELY else _IN_DOUBT
            offered += [name for name in topic.actions if chances[name] >= share * chance]
        if offered:
            leads.append(Lead(topic, said, tuple(dict.fromkeys(offered)), chance, in_a_part))
    return sorted(leads, key=lambda lead: -lead.chance)[:_MOST_TOPICS]


def afterthought(said: str, chances_of: Callable[[str], Scores]) -> list[Lead]:
    """A short question is drowned by the talk before it, as in "it rained all night whats on"."""
    row = said.split()
    for end in (" ".join(row[-size:]) for size in _AN_AFTERTHOUGHT if len(row) > 2 * size):
        chances = chances_of(end)
        if asks(end) and (name := next((each for each in _ONLY_TELL if chances[each] >= _CLEAR), "")):
            return [Lead(OF_ACTION[name], end, (name,), 0)]
    return []


def answering(waiting: Call, missing: str, asked_about: str, said: str, chances: Scores) -> Lead | None:
    """For words that may settle a question. A detail is read together with the request that lacked it."""
    if len(said.split()) > _AN_ANSWER:
        return None
    if not missing:
        return Lead(OF_ACTION["yes"], said, ("yes",), 0) if chances["yes"] >= _LEAST_FOR_A_YES else None
    topic = OF_ACTION.get(waiting.name)
    return Lead(topic, f"{asked_about} {said}", (waiting.name,), 0) if topic else None
