"""Things the user has coming up that a friend would ask about afterwards."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from assistant.initiative.occasions import VERB, matters, named_near, subject_of, warm
from assistant.memory.recollection import Embed
from assistant.text.wording import sentences, statements, stems
from assistant.times.lengths import duration
from assistant.times.moments import Moment, moment

__all__ = ["GENERAL", "Plan", "notice", "over", "same", "stated", "warm"]

_MOST_READ = 6000  # characters of a turn: about six minutes of speech
_MOST_CLAUSE = 300  # characters: what runs on further has changed its subject
_MOST_PLANS = 4  # candidates weighed in one turn, at one embedding each
_LASTS = timedelta(hours=1)  # most appointments are over by then
_EVENING = 18  # a thing on "Friday" is over by this hour
_SPEECH = 40  # words in a turn beyond which "we launch next week" is being proposed, or rehearsed

_BREAK = re.compile(
    r"[,;:](?!\d)|\s[-–—]\s|—|\b(?:but|so|because|cause|since|anyway|though|although|which|plus|um|uh)\b"
    r"|\band(?= (?:i|we|my|our|the|it|then|he|she|they|that|if|there|\w+ (?:is|will|would|should))\b)"
    r"|\bthat(?= i'm| i (?:don't|haven't))"
    r"|(?= (?:i|we|it's|it is|wish me|(?:can|could) you|what (?:should|do)|how do|any (?:tips|advice))\b)"
    r"|(?<! of)(?<! to)(?<! in)(?<! at)(?<! on)(?<!for)(?<!with)(?<!about)"
    r"(?= (?:my|our|the) (?:(?!my |the )\w+ ){0,2}?\w+(?: is | are |'s (?:at|on|tomorrow)))",
    re.I,
)
_GOVERNS = re.compile(  # the clause after one of these is not a statement by itself
    r"\b(?:if|unless|whether|when|once|until|wish|hope|that|said|says?|thought|doubt|sure|suppose|imagine"
    r"|pretend"
    r"|dreamt|dreamed|maybe|perhaps|thinks?|remind me|do|did|am|are|can|could|should|shall|will|would|was)$",
    re.I,
)
_UNREAL = re.compile(
    r"(?<!ca)n't\b|\b(?:not|no|never|dont|if|unless|whether|when|might|maybe|perhaps|would|could|should|wish"
    r"|suppose|imagine|pretend|dream\w*|was|were|had|went|did|every|usually|always|normally|often|\w+days"
    r"|remind\w*|cancel\w*|until|till|thinking (?:of|about \w+ing)|hoping|let's say|(?<=i )got \w+ \w+ from"
    r"|watch\w*)\b",
    re.I,
)
GENERAL = stems("appointment meeting session call seeing going having big first new final visit")


@dataclass(frozen=True)
class Plan:
    subject: str  # fits "How did ___ go?"
    starts: datetime
    ask_from: datetime  # when it is surely over
    said: str
    noticed: datetime | None = None  # when it was last spoken of


def stated(text: str) -> list[str]:
    """What a turn states, in pieces that each have one subject. It needs no punctuation."""
    found: list[str] = []
    for sentence in sentences(text[:_MOST_READ].replace("’", "'")):
        pieces = [""]
        for piece in filter(None, map(str.strip, _BREAK.split(" ".join(sentence.split())))):
            pieces.append(f"{pieces.pop()} {piece}" if _GOVERNS.search(pieces[-1][-12:]) else piece)
        if len(pieces) > 1 and re.match(
            r"(?:what )?if\b|suppose|imagine|unless|in (?:the|my) (?:story|novel|dream)", pieces[1], re.I
        ):
            continue
        found += [piece.rstrip(".! ")[:_MOST_CLAUSE] for piece in pieces if statements(piece)]
    return found


def notice(text: str, now: datetime, embed: Embed | None) -> list[Plan]:
    """The plans that a turn mentions."""
    parts = ["", *stated(text), ""]
    plans: list[Plan] = []
    weighed = 0
    for before, clause, after in zip(parts, parts[1:], parts[2:], strict=False):
        if _UNREAL.search(clause) or weighed == _MOST_PLANS:
            continue
        if len(text.split(maxsplit=_SPEECH)) > _SPEECH and re.search(
            rf"(?i)\bwe (?:will )?(?:{VERB})\b", clause
        ):
            continue
        whole = " ".join(p for p in (before, clause, after) if p is clause or _only_when(p, now))
        when = moment(whole, now, waking=True)
        if not when or _only_when(clause, now):
            continue
        own = moment(clause, now)
        clause = _beside(clause, own) if own else clause
        own = moment(clause, now)
        untimed = _untimed(clause, own) if own else clause
        subject = subject_of(untimed)
        weighed += bool(subject or own)
        if not (subject and matters(subject, embed)):
            subject = named_near(clause, own, embed) if own and embed else None
        if subject:
            said = next((s for s in sentences(text[:_MOST_READ]) if clause in s.replace("’", "'")), whole)
            plan = Plan(subject, when.time, over(when, clause), said if len(said) < 200 else whole, now)
            if not any(same(plan, other) for other in plans):
                plans.append(plan)
    return plans


def same(a: Plan, b: Plan) -> bool:
    """Whether these are one event, mentioned twice."""
    first, second = stems(a.subject) - GENERAL, stems(b.subject) - GENERAL
    if not first or not second:  # "your appointment" may be any, so the time must tell
        return a.starts == b.starts or (first == second and a.starts < b.ask_from and b.starts < a.ask_from)
    return a.starts < b.ask_from and b.starts < a.ask_from and (first <= second or second <= first)


def _only_when(clause: str, now: datetime) -> bool:
    when = moment(clause, now) if 0 < len(clause) < 60 and not _UNREAL.search(clause) else None
    return when is not None and stems(when.without(clause)) <= stems("starts begins well sharp")


def _beside(clause: str, when: Moment) -> str:
    """The part of the clause that its time belongs to: in "we sign and tell them on Friday", the telling."""
    joins = re.finditer(
        r" (?:and|then) (?=\w+(?<!ing) (?:the|my|our|an?|them|him|her|it|everyone)\b)", clause
    )
    return clause[max((join.end() for join in joins if join.end() <= when.spans[0][0]), default=0) :]


def _untimed(clause: str, when: Moment) -> str:
    """The clause less its time. "Tonight's my class" is "is my class", and "tomorrow's exam" is "my exam"."""
    left, right = when.spans[0]
    if clause[left:right].endswith("'s"):
        word = "is" if re.match(r" (?:my|our|the) ", clause[right:]) else "my"
        return f"{clause[:left]}{word} {replace(when, spans=((0, right), *when.spans[1:])).without(clause)}"
    return when.without(clause)


def over(when: Moment, clause: str) -> datetime:
    if when.exact:
        length = re.search(r"\b\w+.hour \w|\w+ hours? long|for \w+ hours", clause)
        return when.time + max(_LASTS, timedelta(seconds=(length and duration(length[0])) or 0))
    late = when.time.hour >= _EVENING - 1 or re.search(
        r"dinner|party|gig|concert|date|drinks|wedding", clause
    )
    return when.end if late or when.end.hour else when.end - timedelta(hours=24 - _EVENING)
