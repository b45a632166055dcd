"""Starting and ending a rehearsal, and the answers in between."""

from typing import Literal

from assistant.initiative import rules, steering
from assistant.requests.context import Context
from assistant.requests.table import Consult, Did, action, done

_LISTED = 5  # rules read aloud


@action(
    templates=[
        ("(let me|let's|I want to) (rehearse|practise|practice)", {"stage": "start"}),
        ("(I'm|I am) (rehearsing|practising|practicing)", {"stage": "start"}),
        ("(I'm|I am) (done|finished) (rehearsing|practising|practicing)", {"stage": "end"}),
        ("the rehearsal is over", {"stage": "end"}),
    ],
)
def rehearsal(context: Context, stage: Literal["start", "end"]) -> Did | None:
    """Starts or ends practice for a talk. Its rules end with it."""
    practice = context.rehearsal
    if stage == "start":
        practice.begin(context.said, asks_first=False)
        return done("Began a rehearsal", "Go ahead, and ask me how you did when you've finished.")
    line = f"{practice.feedback()} {_drop_cut_ins(context)}".strip()
    practice.end()
    return done("Ended the rehearsal", line) if line else None


def _drop_cut_ins(context: Context) -> str:
    if not (ended := context.rehearsal.rules):
        return ""
    steering.remove(context.mind, ended)
    return f"Okay, I'll no longer cut in {', or '.join(rules.awaited(e.value) for e in ended[:_LISTED])}."


@action(event="rehearsal")
def interview(context: Context) -> Did:
    context.rehearsal.begin(context.said, asks_first=True)
    return done("Began a rehearsal", "Okay. To stop, ask me how you did.")


@action(event="rehearsal")
def role_play(context: Context) -> Did:
    context.rehearsal.begin(context.said, asks_first=True, in_role=True)
    return done("Began a rehearsal", "Okay, I'm in the part. To stop, ask me how you did.")


@action(event="rehearsal")
def feedback(context: Context) -> Did | Consult:
    practice = context.rehearsal
    if not (practice.on or practice.answered):
        return done("Gave feedback", "That's all I have on that try. We can go again if you like.")
    coach = practice.coach()
    measured = practice.feedback() or "We'll stop there. I have no answer to measure."
    line = f"{measured} {_drop_cut_ins(context)}".strip()
    if not coach:
        return done("Gave feedback", line)
    request, opinion = coach
    return Consult(request, lambda reply: done("Gave feedback", f"{opinion(reply)} {line}".strip()), True)


@action(event="")
def rehearse(context: Context) -> None:
    context.mind.life.only_asked()  # what is said in a role is no fact of their life
    context.rehearsal.hear(context.said)
