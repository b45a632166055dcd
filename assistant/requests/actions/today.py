"""Today's tasks, and focus sessions. They are not on the menu: `routing.py` and `ticking.py` lead here."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from assistant.day import focus, listing, tasks
from assistant.day.lists import MOST_ITEMS, TO_DO
from assistant.initiative.commitment_kinds import Session
from assistant.initiative.commitments import Kept
from assistant.requests import stints
from assistant.requests.actions.reminders import too_often
from assistant.requests.context import Context, stored
from assistant.requests.table import Consult, Did, Outcome, action, done, failed
from assistant.text.person import yours
from assistant.text.wording import joined, stems
from assistant.times.moments import spoken, when
from assistant.times.phrases import exactly

_THE_REQUEST = stems("focus pomodoro")  # where no task was named, the model gives the request as one


@action(event="list_add", needs="tools")
def plan_today(context: Context) -> Consult:
    return Consult(
        listing.request(context.said), partial(_plan, context, context.mind.life.turn), stands=True
    )


def _plan(context: Context, moment: str | None, reply: str) -> Did | None:
    lists, wanted = context.lists, listing.found(reply, context.said)
    if not wanted:
        return None
    if lists.full:
        return failed(f"I haven't added that, because your lists already hold {MOST_ITEMS} things.")
    for each in wanted:  # said again, a task that is left from earlier becomes today's
        lists.remove(*(old for old in lists.items(TO_DO) if tasks.same(each, old.value.text)))
    added = [lists.add(TO_DO, each, each, moment) for each in wanted]
    what = joined([*map(yours, wanted)])
    line = f"On today's list: {what}.{_order(context, wanted)}"
    return done(f"Added {what} to your to-do list", stored(added[0], line))


def _order(context: Context, wanted: Sequence[str]) -> str:
    """Whatever an event waits on goes first."""
    if len(wanted) < 2:
        return ""
    for event in context.diary.rest_of_today():
        for task in wanted:
            if event.plan and event.timed and tasks.closeness(task, event.title, context.mind.meaning) > 0:
                return f" I'd start with “{yours(task)}”, since you have {event.told(context.now)}."
    return " I'd take them in that order. Tell me as you finish each."


@action(event="list_remove")
def tick_off(context: Context, *ids: str) -> Did:
    session, meaning = context.focus.session, context.mind.meaning
    ticked = [each for each in context.lists.items(TO_DO) if str(each.id) in ids]
    ends = session and (str(session.id) in ids or tasks.meant(session.value.task, ticked, meaning))
    ending = f"{context.focus.end(session)} I've ended the session." if session and ends else ""
    if not ticked:
        return done("Ended the focus session", ending)
    context.lists.remove(*ticked)
    context.focus.ticked += [each.value.text for each in ticked]
    left, older = tasks.of_today(context.lists, context.now), context.lists.items(TO_DO)
    quoted = joined([f"“{yours(each.value.text)}”" for each in ticked])
    rest = f"That leaves {tasks.named(left)}." if left else "That clears today's list."
    rest += f" Left from earlier days: {tasks.named(older)}." if older and not left else ""
    return done(f"Ticked off {tasks.named(ticked)}", f"I've ticked off {quoted}. {rest} {ending}".strip())


@action(event="remind", needs="tools")
def focus_session(context: Context) -> Outcome:
    if not (stint := stints.read(context.said, context.now)):
        return None
    begin = partial(_begin, context, Session("", context.now, *stint), context.mind.life.turn)
    return too_often(stint[1]) or Consult(listing.request(context.said), begin, stands=True)


def _begin(context: Context, session: Session, moment: str | None, reply: str) -> Did:
    named, listed = listing.found(reply, context.said), context.lists.items(TO_DO)
    named = [each for each in named if not stems(each) & _THE_REQUEST]
    known = [each for each in named if tasks.meant(each, listed, context.mind.meaning)]
    touched = [each.value.text for each in listed if len(stems(each.value.text) & stems(context.said)) > 1]
    task = "".join((known or named or touched)[-1:])  # what comes before it is usually over
    until, every = session.until, session.every
    kept = context.focus.begin(replace(session, task=task), context.said, moment)
    time, once = when(until, context.now), every * 2 >= (until - session.starts).total_seconds()
    checks = f"check in {'after' if once else 'every'} {exactly(every)}" if every else "tell you when it's up"
    line = stored(kept, f"Okay, a focus session{focus.on(task)} until {time}. I'll {checks}.")
    told = done(f"Focus{focus.on(task)}, until {time}", line)
    within = (e for e in context.diary.between(context.now, until) if e.timed and e.start > context.now)
    if event := next(within, None):
        warning = f"You have {event.name} at {spoken(event.start)}, before that ends."
        return replace(told, line=f"{line} {warning}", outside=not event.plan)
    return told


@action(event="cancel", templates=["(end|stop|cancel) (the|my) focus session"])
def end_session(context: Context) -> Did:
    if not (session := context.focus.session):
        return failed("You have no focus session.")
    return ended(context, session)


def ended(context: Context, session: Kept[Session]) -> Did:
    return done("Ended the focus session", f"Okay, I've ended the session. {context.focus.end(session)}")
