"""Keeping quiet, and leaving subjects alone."""

from datetime import datetime, timedelta

from assistant.initiative import steering
from assistant.initiative.commitments import Subject
from assistant.initiative.plans import Plan
from assistant.requests.actions.today import ended
from assistant.requests.context import Context, stored
from assistant.requests.table import Call, Did, Question, When, Words, action, asked, done
from assistant.text.person import yours
from assistant.text.wording import stems
from assistant.times import phrases
from assistant.times.moments import later, when

_A_WHILE, _UNTIL_TOLD, _LONGEST = timedelta(hours=2), timedelta(hours=12), timedelta(days=7)
_TOLD = "until told"
_NO_SUBJECT = stems("subject topic thing stuff matter right now")
_LOOKS = stems("face expression look looks appearance")


@action(
    examples={"I'm on a call till 11:15 so keep it down": '"till 11:15"'},
    templates=[
        "<hush> [{until}]",
        ("<hush> until (I say [so]|I tell you|further notice)", {"until": _TOLD}),
        "heads down {until}",
    ],
    needs="initiative",
)
def quiet(context: Context, until: When) -> Did:
    """Stops speaking first, for a while."""
    now = context.now
    if not (end := phrases.end(until, now)):
        if phrases.mentions_time(until):
            return asked("Until when?", Question(Call("quiet"), "until"))
        end = max(now + (_UNTIL_TOLD if until.startswith("until") else _A_WHILE), _quiet_ends(context))
    return _hush(context, end)


@action(
    event="quiet",
    examples={"need 20 more minutes of peace": '"20 more minutes"'},
    templates=["<hush> for another {length}", "<hush> [for] {length} (more|longer)"],
    needs="initiative",
)
def quiet_longer(context: Context, length: When) -> Did:
    """Adds to the quiet."""
    if seconds := phrases.length(length):
        return _hush(context, later(_quiet_ends(context), seconds))
    end = phrases.end(length, context.now)
    return _hush(context, end) if end else asked("For how long?", Question(Call("quiet_longer"), "length"))


@action(
    examples={"ok call's over you can pipe up again": ""},
    templates=["resume", "you can (talk|speak) (again|now)", "never mind talk to me", "stop being quiet"],
)
def resume(context: Context) -> Did | None:
    """Ends the quiet."""
    if _quiet_ends(context) == context.now:
        return None
    steering.hush(context.mind, context.now)
    return done("No longer quiet", "Okay, I'll speak up again when I have a reason.")


@action(event="quiet", templates=["not [right] now"])
def not_now(context: Context) -> Did:
    steering.brush_off(context.mind)
    context.rehearsal.stop()
    return done(f"Quiet until {when(_quiet_ends(context), context.now)}", "Okay, another time.")


@action(
    examples={"I'd rather you didn't comment on my face": '"my face"'},
    templates=[
        "(don't|do not|never) (bring up|mention) {subject} [again|any more|anymore]",
        "I don't want to talk about {subject}",
        "stop (commenting on|talking about) {subject}",
    ],
)
def avoid(context: Context, subject: Words) -> Did:
    """Stops bringing up a subject."""
    mind, last = context.mind, context.mind.chooser.last
    named = stems(subject) - _NO_SUBJECT
    mind.workspace.clear()
    if named <= _LOOKS and (named or (last and last.reason == "expression")):
        kept = mind.commitments.add(Subject(), context.said)
        return done("No remarks on how you look", stored(kept, "Okay, I won't remark on how you look."))
    words = subject if named else last.subject if last and last.subject else mind.topic
    mind.topic, mind.taciturn = "", True
    if not words:
        return done("Left the subject", "Okay, let's leave it.")
    plans = [each for each in mind.commitments.of(Plan) if mind.meaning.about(words, each.value.subject)]
    mind.commitments.remove(*(each.id for each in plans))
    kept = mind.commitments.add(Subject(words), context.said)
    return done(f"Won't bring up “{words}”", stored(kept, "Okay, I won't bring that up."))


@action(templates=["[let's] focus on {topic}", "stop focusing"], needs="attention")
def focus(context: Context, topic: Words) -> Did:
    """Keeps the talk on one topic, when told to."""
    mind = context.mind
    if not topic and (session := context.focus.session):
        return ended(context, session)
    mind.workspace.redirect(topic, mind.state.now)
    mind.mood.move(0.7, focus=1.0 if topic else 0.4)
    return (
        done(f"Focus on {yours(topic)}", f"Okay, focusing on {yours(topic)}.")
        if topic
        else done("No focus", "Okay.")
    )


def _quiet_ends(context: Context) -> datetime:
    """Now, if there is no quiet."""
    return max(context.now, datetime.fromtimestamp(context.mind.preferences.quiet_until, context.now.tzinfo))


def _hush(context: Context, end: datetime) -> Did:
    end = min(end, context.now + _LONGEST)
    steering.hush(context.mind, end)
    time = when(end, context.now)
    return done(f"Quiet until {time}", f"Okay, I'll stay quiet until {time}.")
