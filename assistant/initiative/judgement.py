"""Asks the model about a long turn while it is still going. The model proposes, and initiative decides."""

import math
from functools import partial

from assistant.initiative.chooser import Chooser
from assistant.initiative.commitment_kinds import Condition
from assistant.initiative.rules import Rules
from assistant.initiative.situation import Situation
from assistant.initiative.urges import Urge, span
from assistant.life.life import Life
from assistant.models.queue import ModelCall, ModelQueue, Priority, Reply
from assistant.models.request import ChatMessage, Request

_INVITED_AFTER, _UNINVITED_AFTER, _EVERY = 15.0, 50.0, 10.0  # seconds of talk
_IN_A_ROW = 2  # a small model says yes too readily for one to count
_WORDS = 50  # the latest; reading them takes about two seconds on two cores
# Without these, a 1.7B model takes most speech for rambling.
_EXAMPLES = {
    "we cut the price in May and orders doubled so next we will hire two drivers and open a second": "No",
    "I mean it was sort of, well my neighbour has this hat, or was it a scarf, anyway what was I": "Yes",
    "the pump failed on Monday and we traced it to a worn seal so we replaced the seal and then we tested it "
    "for two days and it held and after that we checked the": "No",
}


class Judge:
    def __init__(
        self, state: Situation, rules: Rules, chooser: Chooser, life: Life, model: ModelQueue
    ) -> None:
        self._state, self._rules, self._chooser, self._life, self._model = state, rules, chooser, life, model
        self._asked_at = -math.inf
        self._call: ModelCall | None = None
        self._yeses: list[float] = []  # when each of the latest run was given

    def stop(self) -> None:
        self._model.cancel(self._call)
        self._call = None

    def ask(self, words: str, uninvited: bool) -> None:
        state = self._state
        if (
            not (words and state.talking)
            or state.now - self._asked_at < _EVERY
            or self._model.holds(Priority.JUDGEMENT)
        ):
            return
        invited = self._rules.conditions("judged")[-1:]
        if state.now - state.talking_since < (
            _INVITED_AFTER if invited else _UNINVITED_AFTER if uninvited else math.inf
        ):
            return
        self._asked_at = state.now
        does = invited[0].value if invited else "ramble"
        request = _request(does, " ".join(words.split()[-_WORDS:]))
        self._call = self._model.ask(request, Priority.JUDGEMENT, partial(self._answered, does, invited))

    def _answered(self, does: str, invited: list[Condition], reply: Reply) -> None:
        state, yes = self._state, reply.text.lower().removeprefix("say:").strip(" *\n").startswith("yes")
        self._life.witness("judgment", "judged", {"whether": does, "yes": yes})
        self._yeses = [*(at for at in self._yeses if at > state.talking_since), state.now] if yes else []
        if len(self._yeses) == _IN_A_ROW and invited:
            self._rules.judged(invited[0])
        elif len(self._yeses) == _IN_A_ROW:
            self._chooser.pending.append(_proposal(state))


def _request(does: str, speech: str) -> Request:
    messages = [{"role": "system", "content": "You are a speaking coach."}]
    for text, answer in _EXAMPLES.items():
        messages += [_question("ramble", text), {"role": "assistant", "content": answer}]
    messages.append(_question(does, speech))
    return Request(
        messages, 2, temperature=0, background=True, choices=("Yes", "No"), examples=len(messages) - 1
    )


def _question(does: str, speech: str) -> ChatMessage:
    return {"role": "user", "content": f'Speech: "{speech}"\nDoes the speaker {does}? Answer Yes or No.'}


def _proposal(state: Situation) -> Urge:
    return Urge(
        "idle",
        f"rambling {state.talking_since}",
        "to bring you back to the point",
        (
            f"you have been talking for {span(state.now - state.talking_since)}",
            "the model took it for rambling",
        ),
        0.9,
        state.now + _EVERY / 2,
        "autonomy",
        line="Sorry to cut in. What's the main point?",
        personal=False,
        cuts_in=True,
    )
