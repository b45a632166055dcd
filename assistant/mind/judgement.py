"""Asks the model about a long turn while it is still going. The model proposes, and initiative decides."""

from assistant.mind.situation import Situation
from assistant.mind.urges import Urge, span
from assistant.models.request import Request
from assistant.understanding.intents import Condition

RAMBLING = Condition("judged", "ramble")  # what it listens for uninvited
_INVITED_AFTER, _UNINVITED_AFTER, _EVERY = 20.0, 60.0, 15.0  # seconds of talk
_WORDS = 60  # the latest; reading them takes two seconds on two cores


def due(state: Situation, asked_at: float, invited: bool) -> bool:
    lasted = state.now - state.talking_since
    return (
        state.talking
        and lasted >= (_INVITED_AFTER if invited else _UNINVITED_AFTER)
        and state.now - asked_at >= _EVERY
    )


def request(condition: Condition, words: str) -> Request:
    """Of several wordings, this is the only one to which a 1.7B model did not always give the same answer."""
    speech = " ".join(words.split()[-_WORDS:])
    question = f'Speech: "{speech}"\nDoes the speaker {condition.value}? Answer Yes or No.'
    messages = [
        {"role": "system", "content": "You are a strict speaking coach."},
        {"role": "user", "content": question},
    ]
    return Request(messages, 2, temperature=0, background=True, choices=("Yes", "No"))


def agrees(reply: str) -> bool:
    return reply.lower().removeprefix("say:").strip(" *\n").startswith("yes")


def proposal(state: Situation) -> Urge:
    return Urge(
        "idle",
        f"rambling {state.talking_since}",
        "to bring you back to the point",
        (
            f"you have been talking for {span(state.now - state.talking_since)}",
            "the model took it for rambling",
        ),
        0.85,
        state.now + _EVERY / 3,
        "autonomy",
        line="Sorry to cut in. What's the main point?",
        personal=False,
        cuts_in=True,
    )
