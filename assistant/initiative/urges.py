"""Reasons to speak. Those here come from the situation alone; rules and follow-ups bring their own."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from assistant.initiative.attention import Item
from assistant.initiative.faces import LOOKS, SUSTAINED
from assistant.initiative.situation import Situation

# All in seconds.
LONG_ABSENCE = 300.0  # shorter is a trip to the kitchen, and needs no greeting
_A_NEW_VISIT = 6 * 3600.0
_GREETING_LASTS = 120.0
_SAD_FOR = 75.0  # before a face is remarked on with nothing to explain it
_FACE_LASTS = 1800.0
_LONG_SILENCE = 900.0  # by when small talk is worth all that it ever is
_CORRECTION_LASTS, _NEWS_LASTS = 90.0, 300.0

_CHAT, _SLIGHTEST = 0.6, 0.15  # the most that small talk is worth, and the least that makes an urge
_LESS_IF_IGNORED = 0.15  # of that worth, for each ignored remark, and as much again if that was small talk
_KEEN = 0.15  # more for a line that the model wants to say
# What each drive would make of a silence: its aim, and the cue for the model.
_SMALL_TALK = {
    "connection": ("to keep you company", "Ask the user one light, new question."),
    "curiosity": ("to learn more", 'They said: "{}" Ask them one new question about that.'),
    "helpfulness": ("to offer help", 'They said: "{}" Offer one small, specific bit of help with that.'),
    "self-expression": ("to share a thought", 'You thought: "{}" Put that to the user in one sentence.'),
    "competence": ("to see if it helped", 'They asked: "{}" Ask whether your answer was enough.'),
    "autonomy": ("to raise a pattern", 'You noticed: "{}" Gently ask them if there is a link.'),
}


@dataclass(frozen=True)
class Urge:
    reason: str
    key: str  # the occasion, which is acted on once; it outlasts forgetting, so it has none of their words
    aim: str  # for the page, as are the percepts
    percepts: tuple[str, ...]
    value: float
    expires: float
    drive: str = ""
    cue: str = ""  # asks the model for the words; without one, `line` is spoken as it is
    opening: str = ""  # the first of those words
    line: str = ""  # also spoken if the model's words leave out `subject`
    subject: str = ""
    quotes: bool = False  # the model is to repeat their words, and `line` is spoken if it adds its own
    personal: bool = True
    cuts_in: bool = False  # it may be spoken over the user, or ahead of an answer
    asked_at: float | None = None  # Unix seconds, if the user asked for it
    ignores_bars: bool = False  # nothing bars it, so long as it can sound
    timely: bool = False  # it is of use only now, so a focus session does not hold it back
    optional: bool = False  # it can wait while they are having a hard time
    overdue: bool = False  # it has waited long enough to stop a line of its own
    moment: str | None = None  # in the record, of the user's words in it, so that it is forgotten with them
    outside: bool = False  # its line rests on outside content
    done: Callable[[], None] | None = None  # to be called once it is spoken

    @property
    def pressing(self) -> bool:
        """It waits neither for the model nor for a rest."""
        return self.asked_at is not None or self.timely


def greeting(state: Situation, stranger: bool, keeps_something: bool) -> Iterator[Urge]:
    """While it `keeps_something` for them, it will have better to say than "Welcome back"."""
    if state.greeted or state.absence < LONG_ABSENCE:
        return
    back = state.absence < _A_NEW_VISIT  # with nothing to tell, that is worth two words, and seldom
    if back and (keeps_something or state.now - state.welcomed_at < _A_NEW_VISIT):
        return
    new = stranger and not back  # a small model words a return badly: "Great, I'm here for you again!"
    cue = (
        "[The user has just sat down, and you have never met. Say hello, and that you are glad to meet them.]"
    )
    yield Urge(
        "greeting",
        f"greeting {state.present_since}",
        "to say hello",
        ("you arrived" if state.absence == math.inf else f"you came back after {span(state.absence)}",),
        0.8,
        state.present_since + _GREETING_LASTS,
        "connection",
        cue=cue if new and not state.company else "",  # it might be indiscreet
        line="Hello." if new else "Welcome back.",
        personal=False,
    )


def expression(state: Situation, bound: Item | None) -> Iterator[Urge]:
    """`bound` holds words that did not go with this face. Without them, only a long sadness counts."""
    lasted = state.now - state.face_since
    unexplained = state.face == "sad" and lasted >= _SAD_FOR and state.heard_at < state.face_since
    if (
        state.face
        and state.remarked_at < state.face_since
        and (unexplained or (bound and lasted >= SUSTAINED))
    ):
        yield Urge(
            "expression",
            f"expression {state.face_since}",
            "to check that you are all right",
            (f"your face has read as “{state.face}” for {span(lasted)}", *([bound.text] if bound else [])),
            0.72 + 0.1 * bool(bound),
            state.face_since + _FACE_LASTS,
            "connection",
            cue=f"[The user seems {LOOKS[state.face]}, at a guess. Say so gently, and ask if that is right.]",
            opening="You seem",
        )


def small_talk(state: Situation, since: float, drive: str, ground: str) -> Iterator[Urge]:
    """`ground` is what that drive has to go on."""
    lull, (aim, cue) = state.now - since, _SMALL_TALK[drive]
    if (value := _worth(state, lull)) >= _SLIGHTEST:
        yield Urge(
            "idle",
            f"idle {state.talked_at}",
            aim,
            (f"it has been quiet for {span(lull)}",),
            value,
            state.now + _LONG_SILENCE,
            drive,
            cue=f"[It has been quiet for a while. {cue.format(ground)}]",
            optional=True,
        )


def offered(state: Situation) -> Urge:
    """The model chose to speak, with `--off initiative`."""
    percepts, value = ("it had a thought to share",), _worth(state, state.silence) + _KEEN
    return Urge(
        "idle", "offered", "to share a thought", percepts, value, state.now, "self-expression", "[Silence.]"
    )


def correction(state: Situation, earlier: str, moment: str | None) -> Urge:
    return Urge(
        "correction",
        f"correction {hash(earlier)}",
        "to point out a contradiction",
        (f"you once said “{earlier}”", "what you just said differs"),
        0.85,
        state.now + _CORRECTION_LASTS,
        "competence",
        line=f"Earlier you said, “{earlier.rstrip('.!')}”. Has that changed?",
        cuts_in=True,
        moment=moment,
    )


def news(state: Situation, source: str, text: str, urgency: float) -> Urge:
    return Urge(
        "result",
        f"news {source} {text}",
        "to pass on some news",
        (f"{source} reported “{text}”",),
        urgency,
        state.now + _NEWS_LASTS,
        "helpfulness",
        line=f"News from {source}: {text}",
        outside=True,
    )


def result(state: Situation, key: str, work: str, line: str, asked_at: float | None) -> Urge:
    whose = "it set itself to" if asked_at is None else "you asked"
    aim, percepts = "to tell you where some work stands", (f"{whose} “{work:.160}”",)
    value, expires = 0.6 if asked_at is None else 1.05, state.now + _NEWS_LASTS
    return Urge("result", key, aim, percepts, value, expires, "competence", line=line, asked_at=asked_at)


def _worth(state: Situation, lull: float) -> float:
    spurned = _LESS_IF_IGNORED * (state.ignored + state.ignored_chat)
    return _CHAT * math.sqrt(min(lull / _LONG_SILENCE, 1)) * (1 - spurned)


def span(seconds: float) -> str:
    for unit, size in ("day", 86_400), ("hour", 3600), ("minute", 60):
        if seconds >= 2 * size:
            return f"{round(seconds / size)} {unit}s"
    return f"{round(seconds)} seconds"
