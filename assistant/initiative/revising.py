"""What a later turn does to a plan: it is moved, called off, or told about. The model reads; code checks."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from assistant.initiative import plans, questions
from assistant.initiative.meaning import Meaning
from assistant.initiative.plans import Plan
from assistant.models.request import Request
from assistant.text.wording import stems
from perception.words import words

TASK = (
    "The speaker has a plan. What do their new words say about that plan? Answer: cancelled; moved, with the "
    "new time in their words; outcome, if they tell how it went; unchanged; unrelated; or someone else's."
)
_EXAMPLES = {
    "Plan: my audition\nThey say: I keep forgetting my lines for the audition": "unchanged",
    "Plan: my checkup\nThey say: the clinic put my checkup back to Monday at 9": "moved: Monday at 9",
    "Plan: dinner with Jo\nThey say: Jo's ill so we're not going": "cancelled",
    "Plan: my pitch\nThey say: my flight is on Sunday at 6": "unrelated",
    "Plan, now over: my audition\nThey say: well that was a disaster": "outcome",
    "Plan: my lesson\nThey say: my friend's lesson was cancelled": "someone else's",
    "Plan: my pitch\nThey say: sorry, I mean 11": "moved: 11",
    "Plan: my match\nThey say: I hope they don't call it off": "unchanged",
    "Plan: my flight\nThey say: the printer has given up": "unrelated",
    "Plan, now over: my checkup\nThey say: I went to the shops": "unrelated",
}
_GRAMMAR = """root ::= "cancelled" | "moved: " phrase | "outcome" | none
none ::= "unchanged" | "unrelated" | "someone else's"
"""
_STAND_INS = frozenset(words("it it's that that's they they've"))
_JUST_SAID = timedelta(minutes=3)  # for this long, "it" may be the plan
_UNDER_WAY = timedelta(minutes=15)
_ALIKE = 0.35  # a turn that is less like a plan than this, and shares no word with it, is not about it


def concerned(known: Sequence[Plan], text: str, now: datetime, meaning: Meaning) -> tuple[Plan, str] | None:
    """The plan that a turn is likeliest to be about, if it may be about any, and the passage to read."""
    best, chosen, passages = _ALIKE, None, questions.passages(text)
    for plan in known:
        said = max(passages, key=lambda each: len(stems(plan.subject) & stems(each)))
        likeness = meaning.likeness(said, plan.subject) + len(stems(plan.subject) & stems(said))
        in_mind = now >= plan.starts or (plan.noticed is not None and now - plan.noticed < _JUST_SAID)
        if said and (score := likeness + _ALIKE * in_mind) >= best:
            best, chosen = score, (plan, said)
    return chosen


def names(plan: Plan, said: str, meaning: Meaning) -> bool:
    return bool(stems(plan.subject) & stems(said)) or meaning.likeness(said, plan.subject) >= _ALIKE


def request(plan: Plan, said: str, now: datetime) -> Request:
    name = plan.subject.replace("your ", "my ")
    case = f"Plan{', now over' * (now >= plan.starts)}: {name}\nThey say: {said}"
    return questions.request(TASK, _EXAMPLES, case, _GRAMMAR + questions.phrase_rule(said))


def revised(reply: str, plan: Plan, said: str, now: datetime, named: bool) -> Plan | None:
    """The plan as it stands after this turn: None if it is off, or there is no more need to ask."""
    kind, _, when = map(str.strip, reply.lower().strip(". \n").partition(":"))
    referred_to = named or not _STAND_INS.isdisjoint(words(said))  # or any bad news would call it off
    # Once it is well under way, speaking of it at all is bringing it up first.
    told = kind == "outcome" or (named and kind != "moved" and now >= plan.starts + _UNDER_WAY)
    if (kind == "cancelled" and referred_to) or (told and now >= plan.starts):
        return None
    if kind != "moved" or not questions.theirs(when, said):
        return plan
    starts = plan.starts.astimezone(now.tzinfo)
    if not (times := plans.span(when, now, evening=starts.hour >= plans.EVENING, near=starts)):
        return None  # it is not when it was, and there is no telling when it will be over
    start, end = times
    if start == starts or (end - start > plans.LASTS and start <= starts < end):  # they only named its day
        return plan
    return replace(plan, starts=start, ask_from=end, noticed=now)
