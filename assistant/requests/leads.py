"""Which topics are to read a turn, and what they have found so far."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace

from assistant.models.request import Request
from assistant.requests import calls, leftovers
from assistant.requests.intents import Scores
from assistant.requests.questions import Open
from assistant.requests.table import Call
from assistant.requests.topics import OF_ACTION, TOPICS, Topic
from assistant.text.wording import asks, folded, stems
from perception.words import words

# The chance that makes a topic worth reading for. Less will do just after a deed, as for "and butter".
_LEAST, _LEAST_AFTER_A_DEED, _LEAST_FOR_A_FRAGMENT = 0.2, 0.08, 0.002
_LEAST_FOR_AN_ITEM, LEAST_FOR_FORGETTING = 0.12, 0.05  # or for words that name a list item or a reminder
_LEAST_FOR_A_YES, _LEAST_FOR_ERASING, _AGREES = 0.03, 0.4, 0.5  # to a question, and to an offer
_LEAST_AS_A_LAST_RESORT = 0.01
_LIKELY, _CERTAIN = 0.6, 0.95  # from which a deed may lack a detail, and from which there has to be one
_WORTH_OFFERING, _IN_DOUBT = 0.01, 0.15  # an action's share of its topic's chance, if that is likely or not
_IN_A_PART = 0.35  # an action's score in any part of the turn, from which it may be a second request
CUT_INS = {"interrupt_on_word", "interrupt_after", "interrupt_if"}
_TOLD_OF_OTHERS = {*CUT_INS, "whenever"}
_A_STORY = 0.8  # the chance that the whole turn is talk
_A_FRAGMENT, _A_PLAIN_YES, _AN_ANSWER = 5, 7, 12  # words
_AN_AFTERTHOUGHT = range(2, 11)  # words
_ONLY_TELL, _CLEAR = ("agenda", "list_read"), 0.6  # what one may ask for, and the chance that it needs
_MOST_TOPICS, _AFTER_ITS_DEED = 2, 1.5  # and a factor on the chance of the topic that was just acted on
_NO_ANSWERS = {"agenda", "cancel", "undo"}  # however short, such a request gives no missing detail
_RESERVATIONS = {"but", "not", "no", "wait", "keep", "except", "only", "dont", "don't"}  # in a yes
_OFFERS = ("shall i ", "should i ", "want me to ", "do you want me to ", "would you like ")


@dataclass(frozen=True)
class Lead:
    """Some words, and a topic that they may be about."""

    topic: Topic
    said: str
    offered: tuple[str, ...]
    chance: float
    in_a_part: bool = False  # some part of the words clearly asks for one of its actions
    needs: str = ""  # an argument without which a call does not count
    listed: tuple[str, ...] = ()  # the list items or the reminders that the words touch on

    @property
    def likely(self) -> bool:
        return self.chance >= _LIKELY

    def request(self) -> Request:
        return self.topic.request(self.said, self.offered, self.chance < _CERTAIN, self.listed)


@dataclass
class Leads:
    """They are read one after another."""

    waiting: list[Lead]
    turn_before: str = ""
    made: list[Call] = field(default_factory=list)
    tried: set[Topic] = field(default_factory=set)
    last_resort: bool = False  # the conversation has had its turn already
    at_leftovers: bool = False  # those that are waiting are for parts of the turn that no call accounts for

    def take(self, found: list[Call]) -> None:
        """The first has been read. For "put that on my list", it is read again after the turn before."""
        lead = self.waiting.pop(0)
        self.tried.add(lead.topic)
        if self.at_leftovers:
            self.made += [call for call in found if leftovers.stands(call, lead.said)]
        elif self.turn_before and any(map(calls.points_back, found)):
            self.waiting.insert(0, replace(lead, said=f"{self.turn_before} {lead.said}", in_a_part=True))
            self.turn_before = ""
        else:
            self.made += [call for call in found if not any(_repeats(call, each) for each in self.made)]
        if self.made:  # a topic that was only a second guess would find the same request again
            self.waiting = [each for each in self.waiting if each.in_a_part]


def _repeats(call: Call, earlier: Call) -> bool:
    """Both topics that can read something out will answer "what's on today's list"."""
    of_a_list = call.name == "agenda" and "list" in " ".join(call.arguments.values()).split()
    return call == earlier or (of_a_list and earlier.name == "list_read")


def found(
    said: str,
    chances: Scores,
    deeds: Scores,
    lately: Collection[str],
    listed: Mapping[Topic, tuple[str, ...]],
) -> list[Lead]:
    """Likeliest first. `deeds` are the shortlist's scores, and `lately` names the last answers' actions."""
    fragment = len(said.split()) <= _A_FRAGMENT
    leads = []
    for topic in TOPICS:
        follows = _follows(topic, lately)
        chance = topic.chance(chances) if topic.follows_up else max(map(chances.__getitem__, topic.actions))
        least = _LEAST if not follows else _LEAST_FOR_A_FRAGMENT if fragment else _LEAST_AFTER_A_DEED
        least = LEAST_FOR_FORGETTING if _may_forget(topic, chances) else least
        items = listed.get(topic, ())
        least = min(least, _LEAST_FOR_AN_ITEM) if items else least
        offered = [name for name in topic.actions if deeds.get(name, 0) >= _IN_A_PART]
        offered = [name for name in offered if not _only_a_story(name, chances)]
        in_a_part = bool(offered)
        if chance >= least:
            share = 0 if follows and fragment else _WORTH_OFFERING if chance >= _LIKELY else _IN_DOUBT
            offered += [name for name in topic.actions if chances[name] >= share * chance]
        if items and (in_a_part or chance >= _LIKELY):  # likeness hears only one of two requests
            offered += topic.for_what_is_listed
        if offered:
            leads.append(Lead(topic, said, tuple(dict.fromkeys(offered)), chance, in_a_part, listed=items))
    leads.sort(key=lambda lead: -lead.chance * (_AFTER_ITS_DEED if _follows(lead.topic, lately) else 1))
    if leads and _follows(leads[0].topic, lately) and _points_back(said):  # so it is one request, and not two
        leads[1:] = [replace(each, in_a_part=False) for each in leads[1:]]
    return leads[:_MOST_TOPICS]


def for_what_it_names(scores: Scores, said: str, an_item: bool, a_reminder: bool) -> Scores:
    """Likeness can't tell whether "the bins are done, lose that" ends a list item or a reminder."""
    if an_item == a_reminder or stems(said) & leftovers.KINDS_OF_THING:
        return scores
    less, more = sorted((scores["list_remove"], scores["cancel"]))
    return scores | {"list_remove": more if an_item else less, "cancel": less if an_item else more}


def last_resort(said: str, chances: Scores, tried: Collection[Topic]) -> list[Lead]:
    """The likeliest topic that has not read the turn, for when the model takes it for a request after all."""
    left = {topic: topic.chance(chances) - chances["yes"] * ("yes" in topic.actions) for topic in TOPICS}
    best = max(left.keys() - tried, key=left.__getitem__, default=None)
    if not best or left[best] < _LEAST_AS_A_LAST_RESORT:
        return []
    offered = [
        name for name in best.actions if chances[name] >= _WORTH_OFFERING * left[best] and name != "yes"
    ]
    return [Lead(best, said, tuple(offered), 0)]


def _may_forget(topic: Topic, chances: Scores) -> bool:
    """Asking it to forget is much like asking it to remember, and nothing is erased without a yes."""
    return topic is OF_ACTION["forget"] and chances["forget"] >= LEAST_FOR_FORGETTING


def _only_a_story(action: str, chances: Scores) -> bool:
    """Cut off from who does it, a part of "my wife stops me when I say obviously" would be a rule."""
    return action in _TOLD_OF_OTHERS and chances["talk"] >= _A_STORY


def _follows(topic: Topic, lately: Collection[str]) -> bool:
    return topic.follows_up and any(name in topic.actions and name not in _ONLY_TELL for name in lately)


def _points_back(said: str) -> bool:
    row = {*words(folded(said))}
    return bool(row & {"that", "it"}) and row.isdisjoint({"and", "also", "then", "plus"})


def with_afterthought(own: list[Lead], said: str, chances_of: Callable[[str], Scores]) -> list[Lead]:
    """A short question is drowned by the talk before it, as in "it rained all night whats on"."""
    row = said.split()
    for end in (" ".join(row[-size:]) for size in _AN_AFTERTHOUGHT if len(row) > size + 2):
        # Beside a request, only a plain question counts: "my list of things to buy" asks for nothing.
        if not (end.lower().startswith("what") if any(each.likely for each in own) else asks(end)):
            continue
        chances = chances_of(end)
        if name := next((each for each in _ONLY_TELL if chances[each] >= _CLEAR), ""):
            foreseen = any(name in each.offered for each in own)  # then it is read only if they find nothing
            return [*own, Lead(OF_ACTION[name], end, (name,), chances[name], in_a_part=not foreseen)]
    return own


def for_leftovers(parts: list[str], chances_of: Callable[[str], Scores]) -> list[Lead]:
    """The likeliest topic for each part that is plainly a request. Out of context, it is read warily."""
    best = (lead for part in parts for lead in found(part, chances_of(part), {}, (), {})[:1])
    plain = [each for each in best if each.likely and each.topic.follows_up]
    return [replace(each, chance=0, in_a_part=True) for each in plain[:_MOST_TOPICS]]


def answering(open: Open, said: str, chances: Scores, own: list[Lead]) -> list[Lead]:
    """For words that may settle a question, or else be a request of their `own`.

    A detail is read together with the request that lacked it.
    """
    waiting, missing, row = open.question.call, open.question.missing, words(folded(said))
    asks_for = {max(each.offered, key=chances.__getitem__) for each in own if each.likely}
    if len(row) > _AN_ANSWER or (asks_for - {"yes"} and len(row) > _A_FRAGMENT) or asks_for & _NO_ANSWERS:
        return without_yes(own, chances)
    if missing and asks(said) and len(row) > _A_FRAGMENT:
        return without_yes(own, chances)
    if missing and (topic := OF_ACTION.get(waiting.name)):
        return [Lead(topic, f"{open.said} {said}", (waiting.name,), 0, needs=missing)]
    least = _LEAST_FOR_ERASING if waiting.name == "erase" else _LEAST_FOR_A_YES
    if chances["yes"] >= least and _RESERVATIONS.isdisjoint(row):
        return [Lead(OF_ACTION["yes"], said, ("yes",), chances["yes"] * (waiting.name != "erase"))]
    return without_yes(own, chances)


def without_yes(leads: list[Lead], chances: Scores) -> list[Lead]:
    others = (each for each in leads if max(each.offered, key=chances.__getitem__) != "yes")
    return [replace(each, offered=tuple(name for name in each.offered if name != "yes")) for each in others]


def agreed_to(line: str, said: str, chances_of: Callable[[str], Scores]) -> list[Lead]:
    """For a plain yes to the model's own offer, which is then read as the request."""
    plain = len(said.split()) <= _A_PLAIN_YES and _RESERVATIONS.isdisjoint(words(folded(said)))
    if not (plain and folded(line).startswith(_OFFERS) and chances_of(said)["yes"] >= _AGREES):
        return []
    return [
        replace(each, chance=min(each.chance, _LIKELY)) for each in found(line, chances_of(line), {}, (), {})
    ]
