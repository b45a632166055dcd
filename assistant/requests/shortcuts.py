"""The turns whose likeness to examples settles what they ask for, so that no model has to pick an action."""

from collections.abc import Callable
from functools import lru_cache

from assistant.day.day import Day
from assistant.life.life import Life
from assistant.remembering import sources
from assistant.remembering.grounding import ASKING, may_ask, only_states
from assistant.requests import people, routing
from assistant.requests.actions import BUILT_IN
from assistant.requests.intents import Intents
from assistant.requests.leads import CUT_INS, LEAST_FOR_FORGETTING
from assistant.requests.named import asks_of_an_event
from assistant.requests.recalling import FRAGMENT, Recalling
from assistant.requests.shortlist import Shortlist
from assistant.requests.sifting import IMPOSSIBLE
from assistant.requests.table import Call
from assistant.safety.crisis import hints_at_danger
from assistant.text.wording import asks_about_past, folded
from assistant.work.arithmetic import numbers_in
from perception.words import words

_MAY_ASK = 0.35  # the shortlist's lead, or a score, from which the turn may hold another request
# The rest are chances. These actions take the whole turn, so there is nothing for a model to copy out.
_LEAST = {"cannot_contact": 0.8, "cannot_order": 0.8, "cannot_control": 0.7, "look_up": 0.8}
_LEAST |= {"calculate": 0.6, "clock": 0.6, "remember": 0.45}
_IF_THE_MODEL_AGREES = 0.2
_RECALLS, _SURELY_RECALLS = ("recall", "recap", "describe"), 0.65
_MAY_RECALL, _MAY_RECALL_IF_KNOWN, _RECALLS_UNASKED = 0.3, 0.02, 0.9
_KNOWN = 0.4  # the score of a source
_LIKE_RECALLING, _ANOTHER_REQUEST = ("forget", "feedback"), 0.5  # these speak of what was said, too
_SURELY_ROUTED, _SURELY_TALK, _SURELY_SHORT_TALK = 0.9, 0.9, 0.97


class Shortcuts:
    def __init__(self, life: Life, day: Day, intents: Intents, shortlist: Callable[[str], Shortlist]) -> None:
        self._life, self._day, self._intents, self._shortlist = life, day, intents, shortlist
        self._recalling = lru_cache(maxsize=2)(Recalling(life))  # for a draft, and then for its turn
        self.route = routing.Router(life, day, intents)

    def clear(self) -> None:
        self._recalling.cache_clear()

    def __call__(self, text: str, has_plugins: bool, can_search: bool) -> list[Call]:
        found, routed = self._shortlist(text), self.route(text)
        asks_for_more = found.beside_memory or found.lead >= _MAY_ASK
        if routed:
            rival = asks_for_more and self.route.has_a_rival(text)
            sure = self._intents.chances(text)[routed.name] >= _SURELY_ROUTED and not found.beside_memory
            return [] if self.cut_ins(text) or (rival and not sure) else [routed]
        if self._day.rehearsal.on:  # an answer may well sound like a request, but is seldom short
            may_request = asks_for_more or not found.ruled_out  # with no embedder, only the model can tell
            return [] if may_request and routing.is_aside(text) else [routing.ANSWER]
        name = self._whole_turn(text, has_plugins)
        if name == "look_up":
            name = "" if can_search or self.recalls(text) else "cannot_look_up"
        return [Call(name)] if (name := name or self.recalls(text)) else []

    def cut_ins(self, text: str) -> set[str]:
        """Those that a request to rehearse may hold. Asking to be stopped hardly stands out in one."""
        routed = self.route(text)
        rehearses = routed and routed.name != "feedback" and BUILT_IN[routed.name].event == "rehearsal"
        return CUT_INS - self._shortlist(text).ruled_out if rehearses else set()

    def surer(self, call: Call, text: str) -> Call:
        """Checks the model's call by the examples. A look-up may need live facts, or be for the memory."""
        if call.name in _RECALLS and self._only_tells(text):
            return Call("answer")
        if call.name == "recall" or (call.name == "look_up" and self._may_be_recalling(text)):
            return self._recall(text)
        if call.name == "look_up" and people.asks_about_someone(self._life, text):
            return Call("recall_someone")
        if call.name in IMPOSSIBLE and self._rather_recalls(call.name, text):
            return Call("recall")
        agreed = (
            call.name == "look_up" and self._intents.chances(text).get("look_up", 0) >= _IF_THE_MODEL_AGREES
        )
        return Call("cannot_look_up") if agreed else call

    def last_resort(self, text: str) -> list[Call]:
        """For a turn in which the model found no request, and no danger."""
        if self._likest(text) == "remember":
            return [Call("remember")]
        # As talk, these would get an invented answer.
        if self._may_be_recalling(text):
            return [self._recall(text)]
        return [Call("recall_someone")] * people.asks_about_someone(self._life, text)

    def _recall(self, text: str) -> Call:
        return Call("recall_someone" if people.may_be_more_than_a_question(self._life, text) else "recall")

    def _only_tells(self, text: str) -> bool:
        """A fact is much like the question about it, so a turn with no sign of asking needs more likeness."""
        chances = self._intents.chances(text)
        likeness = sum(chances.get(name, 0) for name in _RECALLS)
        return bool(chances) and only_states(text) and likeness < _RECALLS_UNASKED

    def _rather_recalls(self, refusal: str, text: str) -> bool:
        """The model takes the reason for a question, such as "I'm booking a flight", for the request."""
        chances = self._intents.chances(text)
        return self._life.remembers and chances.get("recall", 0) >= max(_MAY_RECALL, chances.get(refusal, 0))

    def _may_be_recalling(self, text: str) -> bool:
        chances = self._intents.chances(text)
        asking = any(word.partition("'")[0] in ASKING for word in words(folded(text)))
        if not (asking and self._life.remembers and chances):
            return False
        if chances["recall"] >= _MAY_RECALL or chances["recall"] + chances["agenda"] >= _SURELY_RECALLS:
            return True
        # Less likeness will do for a question on their own life that the memory has something on.
        if not asks_about_past(text) or chances["recall"] < _MAY_RECALL_IF_KNOWN:
            return False
        with self._life.carefully():
            found = sources.find(self._life.memory, text)
            return any(each.score >= _KNOWN and each.said.text != text for each in found)
        return False

    def recalls(self, text: str) -> str:
        """The action that answers it, if it is clearly a question to the memory."""
        if not (chances := self._intents.chances(text)) or self._only_tells(text):
            return ""
        # With no calendar, only the memory can answer "when is my dentist".
        of_an_event = max(chances, key=chances.__getitem__) == "agenda" and asks_of_an_event(text)
        if self._shortlist(text).beside_memory and (self._day.diary.has_calendars or not of_an_event):
            return ""
        if any(chances[name] >= _ANOTHER_REQUEST for name in _LIKE_RECALLING):
            return ""
        of_today = chances["list_read"] + chances["agenda"] * self._day.diary.has_calendars
        only_talk = chances["talk"] >= (_SURELY_TALK if len(text.split()) > FRAGMENT else _SURELY_SHORT_TALK)
        if only_talk or of_today >= _SURELY_RECALLS:
            return ""
        sure = self._life.remembers and sum(map(chances.__getitem__, _RECALLS)) >= _SURELY_RECALLS
        name = self._recalling(text) or (max(_RECALLS, key=chances.__getitem__) if sure else "")
        return "" if name == "recall" and people.may_be_more_than_a_question(self._life, text) else name

    def _likest(self, text: str) -> str:
        chances = self._intents.chances(text)
        name = next((name for name, least in _LEAST.items() if chances.get(name, 0) >= least), "")
        if name == "remember" and (chances["forget"] >= LEAST_FOR_FORGETTING or may_ask(text)):
            return ""
        return name

    def _whole_turn(self, text: str, has_plugins: bool) -> str:
        name, deeds = self._likest(text), self._shortlist(text).scores
        if name == "calculate":
            name = name if numbers_in(text) else ""
        elif hints_at_danger(text) or (has_plugins and name not in ("remember", "clock")):
            return ""  # the model may see a crisis in it, or a plugin or a tool that can do it
        # Any string of numbers is a little like a sum.
        rivals = deeds.keys() - {name, *["calculate"] * (name == "remember")}
        return "" if any(deeds[other] >= _MAY_ASK for other in rivals) else name
