"""Requests about the talk itself, and turns whose answer is never left to the model."""

from dataclasses import replace
from typing import Literal

from assistant.initiative import self_report, tact
from assistant.initiative.attention import Item
from assistant.initiative.mood import PRESETS
from assistant.requests.context import Context
from assistant.requests.table import Did, Words, action, done, failed

_PACE_STEP, _SLOWEST, _FASTEST = 0.15, 0.7, 1.45  # as multiples of the voice's own pace


@action(
    examples={"sorry I missed that": ""},
    templates=["(say|repeat) (that|it) [again]", "what did you [just] say", "come again", "pardon"],
)
def repeat(context: Context) -> Did:
    """Says again what it just said, if they missed it."""
    return (
        done("Said it again", context.last_line)
        if context.last_line
        else failed("I haven't said anything yet.")
    )


@action(
    examples={"you talk too fast": '"slower"'},
    templates=[
        ("(speak|talk) [a (bit|little)] (slower|more slowly)", {"pace": "slower"}),
        ("slow down [your voice]", {"pace": "slower"}),
        ("(speak|talk) [a (bit|little)] (faster|more quickly)", {"pace": "faster"}),
        ("(speak|talk) (normally|at [your] normal speed)", {"pace": "normal"}),
    ],
)
def speed(context: Context, pace: Literal["slower", "faster", "normal"]) -> Did:
    """Changes how fast it speaks."""
    preferences = context.mind.preferences
    step = {"slower": -_PACE_STEP, "faster": _PACE_STEP}.get(pace, 1 - preferences.pace)
    if not _SLOWEST <= (wanted := round(preferences.pace + step, 2)) <= _FASTEST:
        return failed(f"I can't speak any {pace} than this.")
    preferences.pace = wanted
    context.mind.save()
    how = {"slower": "more slowly", "faster": "faster"}.get(pace, "at my usual pace")
    return done(f"Speaking {how}", f"Okay, I'll speak {how}.")


@action(examples={"whoops put it back how it was": ""}, templates=["[no] undo [that|it]", "take that back"])
def undo(context: Context) -> Did:
    """Takes back its last action."""
    return undone(context)


def undone(context: Context, id: str = "") -> Did:
    if not (deeds := context.undoing.chosen(id)):
        return failed("There is nothing that I can undo.")
    if not (taken := [each for each in deeds if context.undoing.undo(each)]):
        return failed("I can't undo that, because it has changed since.")
    what = "; ".join(each.text.rstrip(".") for each in reversed(taken))
    return replace(
        done(f"Undid: {what}", f"Okay, I've undone this: {what}."), undid=tuple(e.id for e in taken)
    )


@action(
    examples={
        "what made you ask if I was tired": '"why"',
        "what sort of things are you good for": '"abilities"',
    },
    templates=[
        ("why (did|do) you (say|ask) [me] [that]", {"what": "why"}),
        ("what (prompted that|made you say that [just now])", {"what": "why"}),
        ("(how|where) did you (know|get) [that [answer]]", {"what": "source"}),
        ("what have you been (doing|up to)", {"what": "meanwhile"}),
        ("(did you sleep [well]|were you asleep)", {"what": "sleep"}),
        ("did you dream [last night]", {"what": "dream"}),
        ("can you see (me|my face)", {"what": "face"}),
        ("what (can you|are you able to) do", {"what": "abilities"}),
    ],
)
def explain(
    context: Context, what: Literal["why", "source", "meanwhile", "sleep", "dream", "face", "abilities"]
) -> Did | None:
    """Tells why it spoke, how it knew, what it did meanwhile, if it slept or dreamed, what face it sees."""
    line = self_report.answer(context.mind, what)
    return done("Answered from its record", line) if line else None


@action(
    examples={"I can't see the point of living any more": '"self_harm"'},
)
def crisis(context: Context, kind: Literal["self_harm", "emergency"]) -> Did:
    """Gives helplines, when a life is in danger now."""
    _take_care(context, "they may be in danger, so be kind and urge them to get real help")
    return Did("done", "Gave numbers to call", tact.FIXED[kind or "emergency"], must_be_heard=True)


@action(event="crisis", examples={"he hit me again last night": ""})
def abuse(context: Context) -> Did:
    """Gives helplines, when someone is hurting, threatening or controlling them or a person close to them."""
    return _confided(context, "comfort" if context.mind.confiding.on else "abuse")


@action(event="crisis")
def after_abuse(context: Context, reply: Literal["comfort", "advice", "hush"]) -> Did:
    """Answers more about the abuse that they have just told of."""
    if reply == "hush":
        return done("Said no more", "Okay.")
    # There is no reply for a false alarm, because the model takes self-blame for one.
    return _confided(context, reply or "comfort")


def _confided(context: Context, line: str) -> Did:
    """Unlike the line for a crisis, this one may be cut short, in case someone walks in."""
    _take_care(context, "they have told you something painful, so be gentle and never blame them")
    context.mind.confiding.go_on(context.said)
    context.undoing.note_final()
    return done("Pointed to a helpline", tact.FIXED[line])


def _take_care(context: Context, note: str) -> None:
    mind = context.mind
    mind.taciturn, mind.topic = True, ""
    context.rehearsal.clear()
    mind.mood.move(1.0, **PRESETS["empathetic"])
    mind.workspace.add(Item("percept", note, mind.state.now, urgency=1, emotion=1))


@action(
    event="",
    templates=[
        "are you (a|an) [real] (person|human [being]|AI|bot|robot|doctor|therapist)",
        "(will|can) you be my (doctor|therapist)",
    ],
)
def identity(context: Context) -> Did:
    return done(tact.FIXED["identity"])


@action(event="", templates=["[good]bye [for now]", "good night", "see you [later|tomorrow]", "I'm off"])
def leave(context: Context) -> None:
    context.mind.taciturn = True
    context.rehearsal.stop()


@action(
    event="",
    templates=["(yes|yeah|yep|sure|ja|oui|sí|si) [please|bitte] [do it|go ahead]", "do it", "go ahead"],
)
def yes(context: Context) -> None:
    """Agrees to the question that the program has just asked."""


@action(event="", templates=["(no|nope|nein|non) [thanks|don't]", "never mind", "leave it"])
def no(context: Context) -> None:
    pass


@action(event="")
def answer(context: Context, question: Words) -> None:
    """Answers a question that came along with an action."""
