"""What a later turn does to a plan: it is moved, called off, or told about."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from assistant.initiative.occasions import THING, VAGUE, WORD
from assistant.initiative.plans import GENERAL, Plan, over, stated
from assistant.memory.recollection import Embed
from assistant.text.wording import stems
from assistant.times.lengths import MOST_CHARACTERS, duration
from assistant.times.moments import moment

_JUST_SAID = timedelta(minutes=3)  # for this long, "it" is the plan
_ALIKE = 0.62  # "exam" and "test" are above this; "exam" and "interview" are not
_OFF = re.compile(
    r"\b(?:cancell?(?:ed|ing)|called (?:\w+ ){0,3}off|(?:is|'s) off|fell through|scrapped|pulled out"
    r"|no longer"
    r"|postponed|rescheduled|skipping)\b|(?:not|n't) (?:going(?! well| to (?!the|my))|happening|doing (?:it"
    r"|the))"
    r"|n't have (?:the|my|an?) .*(?:any ?more|after all)"
)
_MOVED = re.compile(r"\b(?:mov|push|reschedul|postpon|delay|chang|bump|shift|switch|brought|put back|rebook)")
_DOUBT = re.compile(r"\b(?:if|hope|wish|might|maybe|may|could|should)\b|(?:not|n't) (?:been )?(?:canc|mov)")
_AHEAD = re.compile(r"\b(?:nervous|worried|scared|yet|about to|late|waiting|started|got (?:my|an?|the))\b")
_TOLD = re.compile(
    r"\b(?:went|was|were|did|had|got|passed|failed|nailed|aced|bombed|blew|missed|won|lost|said|finished|done"
    r"|over|back from|out of|survived|\w{3,}ed)\b"
)
_OUTCOME = re.compile(
    r"^(?:well )?(?:it|that) (?:all )?(?:went|(?:did not|didn't) go)\b|^i (?:think i )?"
    r"(?:(?:passed|failed)(?: it)?$|got the job|(?:nailed|aced|blew|bombed|smashed) it)"
)


def revise(plan: Plan, text: str, now: datetime, embed: Embed | None) -> Plan | None:
    """The plan as it stands after this turn: None if it is off, or there is no more need to ask."""
    begun = now >= plan.starts
    about = plan.noticed is not None and now - plan.noticed < _JUST_SAID
    dropped = False
    for clause in stated(text[:MOST_CHARACTERS].lower())[:20]:
        if begun and _OUTCOME.search(clause):
            return None
        off = _OFF.search(clause)
        told = begun and _TOLD.search(clause) and not _AHEAD.search(clause)
        refers = re.search(r"\b(?:it|meant)\b|^they \w+$|not going(?: any ?more)?$|^\w+ (?:to|for) ", clause)
        named = _names(plan, clause, embed if off or told or _MOVED.search(clause) else None)
        about = named or bool(about and (refers or not stems(clause) - stems("actually sorry wait well")))
        if not about or _DOUBT.search(clause):
            continue
        if moved := _moved(plan, clause, now):
            return moved
        dropped = dropped or bool(off or told)  # unless a new time follows
    return None if dropped else plan


def _moved(plan: Plan, clause: str, now: datetime) -> Plan | None:
    verb = _MOVED.search(clause)
    leads = r"\b(?:to|till|until|for) " if verb else r"(?:\bis|'s|meant|starts|be) (?:now |actually )?"
    for lead in re.finditer(leads, clause):
        words = f"moved to {clause[lead.end() :]}"
        when = moment(words, now, waking=True)
        if not when or when.spans[0][0] > len("moved to "):
            continue
        if not when.dated:  # "pushed to 4" keeps its day
            day = max(now, plan.starts.astimezone(now.tzinfo).replace(hour=0, minute=0))
            when = moment(words, day, waking=True) or when
        if when.time == plan.starts or when.time <= plan.starts < when.end:
            return plan
        return replace(plan, starts=when.time, ask_from=over(when, plan.subject), noticed=now)
    if verb and (seconds := duration(clause)):
        shift = timedelta(seconds=-seconds if re.search("forward|earlier", clause) else seconds)
        return replace(plan, starts=plan.starts + shift, ask_from=plan.ask_from + shift, noticed=now)
    return None


def _names(plan: Plan, clause: str, embed: Embed | None) -> bool:
    """Whether the clause speaks of this plan, and not of someone else's or of another like it."""
    ours, said = stems(plan.subject), stems(clause)
    phrase = re.search(rf"\b(?:my|the|our) ({THING})", clause)
    owner = re.search(r"\b(\w+)'s (?!been|off|now|not|got|at|on|over|done|\w+ed\b)", clause)
    if owner and not stems(owner[0]) <= ours:
        return False
    if (other := re.search(rf"\bwith (?:my |the )?({WORD})", clause)) and " with " in plan.subject:
        return stems(other[1]) <= ours
    if (ours - GENERAL - VAGUE or ours) & said:
        return True
    if phrase and (head := stems(phrase[1].split()[0])) and head <= ours:
        return True
    if not phrase or embed is None:
        return False
    vectors = embed([plan.subject.replace("your ", ""), _TOLD.split(phrase[1])[0]])
    return float(vectors[0] @ vectors[1]) > _ALIKE
