"""Things the user has coming up that a friend would ask about afterwards."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from assistant.memory.recollection import Embed
from assistant.memory.wording import sentences, statements, stems
from assistant.understanding.times import MOST_CHARACTERS, Moment, duration, moment

_MOST_READ = 6000  # characters of a turn: about six minutes of speech
_MOST_PLANS = 4  # candidates weighed in one turn, at one embedding each
_LASTS = timedelta(hours=1)  # most appointments are over by then
_EVENING = 18  # a thing on "Friday" is over by this hour
_JUST_SAID = timedelta(minutes=3)  # for this long, "it" is the plan
_OCCASION = 0.33  # likeness to the nearest occasion, below which a phrase is something else
_ALIKE = 0.62  # "the dentist" and "dental checkup" are above this; "interview" and "exam" are not
# Examples that mark out two regions of meaning. Without an embedder, only their own words are known.
_OCCASIONS = (
    "job interview|exam, test|doctor appointment|dentist|surgery, operation|hospital scan|therapy session"
    "|presentation, pitch|giving a talk, speech|meeting|call with a client|performance review|first date"
    "|dinner with friends|party|wedding|funeral|concert, gig|audition|match, game|race, marathon|flight, trip"
    "|court hearing|house viewing|moving house|first day at new job|lesson, class|visiting family|thesis defence"
    "|product launch, demo|vet"
)
_CHORES = (
    "going to bed|waking up, alarm|eating lunch|cooking food|washing, laundry, cleaning|buying groceries|bins"
    "|bus, train|parcel delivery|rent, bill due|shop opening|watching tv|weather, sunset|working|day off, free time"
    "|taking a break|taking pills|going home|sending an email|phone battery|subscription|gym|headache"
)

_BREAK = re.compile(
    r"[,;:](?!\d)|\s[-–—]\s|—|\b(?:but|so|because|cause|since|anyway|though|although|which|plus|um|uh)\b"
    r"|\band(?= (?:i|we|my|our|the|it|then|he|she|they)\b)|(?<!and)(?= (?:i|we|it's|it is|wish me)\b)",
    re.I,
)
_GOVERNS = re.compile(  # the clause after one of these is not a statement by itself
    r"\b(?:if|unless|whether|when|once|until|wish|hope|that|said|says?|thought|suppose|imagine|pretend|dreamt"
    r"|dreamed|maybe|perhaps|think|remind me|do|did|have|am|are|can|could|should|shall|will|would|was)$",
    re.I,
)
_UNREAL = re.compile(
    r"(?<!ca)n't\b|\b(?:not|no|never|dont|if|unless|whether|when|might|maybe|perhaps|would|could|should|wish"
    r"|suppose|imagine|pretend|dream\w*|was|were|had|went|did|every|usually|always|normally|often|\w+days"
    r"|remind\w*|cancel\w*|until|till)\b",
    re.I,
)
_WORD = (
    r"(?!(?:is|are|has|have|will|and|or|at|on|in|to|for|with|about|of|that|it|i|you|as|coming|starts?|begins?"
    r"|later|then|now|too|again|booked|scheduled|planned|lined|really|just|actually|though|wish|the|my|an?)\b)[\w'&-]+"
)
_THING = rf"{_WORD}(?: {_WORD}){{0,3}}"
_PHRASE = rf"{_THING}(?: (?:with|at|for|to|in|of) (?:(?:my|our|the|an?) )?{_WORD}(?: {_WORD})?)?"
_OWNED = rf"(?P<thing>(?:(?:my|our|the|an?|this|that|another) )?{_PHRASE})"
_I = r"(?:^|\b(?:i|we))(?:'?m|'re|'?ve|'ll| am| are| will)?(?: ?\b(?:also|just|finally|actually|still|only|really))? ?\b"
_WILL = r"(?:(?:going|(?:have )?got|have|need|due|supposed|meant|about|planning) to |gonna |gotta |be )"
_ATTEND = (
    r"(?:hav(?:e|ing)(?: got)?|got|(?:do|sitt?|giv|tak|attend|host|runn?|teach|lead)(?:e|ing)?"
    r"|(?:go|going|off|heading|in|booked)(?: in| out)? (?:to|for|on))"
)
_SHAPES = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"{_I}{_WILL}{{0,2}}{_ATTEND} (?!(?:to|been)\b)(?:(?=(?:my|our|the|an?) )|(?<=have )|(?<=got )|(?<=having ))"
        + _OWNED,
        rf"\b(?P<who>(?:my )?\w+?)(?:'s| is| has)? (?:having|has|got|sitting|taking) (?:her|his|an?|(?=surg))"
        rf" ?(?P<thing>{_THING})",
        rf"(?:^|\b(?=my |our |the )){_OWNED}(?:'s| is| are| starts?| begins?| kicks off| leaves| will be)"
        r"(?: (?:coming up|booked|scheduled|set|happening|starting|now|finally|actually)(?: for)?)?$",
        rf"\b(?:(?:nervous|worried|anxious|excited|stressed|scared|\w+ing(?: out)?) about|dreading|forward to|there's"
        rf"|(?:luck|ready|prep\w*|studying|revising|practi[sc]ing|rehearsing|crossed) (?:for|with|on|in)|^is|^it's)"
        rf" (?!\w+ing\b){_OWNED}",
        rf"^(?P<who>(?:my )?{_THING}?)(?:'s| is| are) (?:coming|visiting)(?: over| round| to (?:stay|visit))?$",
        rf"(?:{_I}{_WILL}{{0,2}}|\b(?:about|forward to) )(?P<deed>(?!\w*thing\b)\w{{2,}}ing\b.*)",
        rf"(?:\b(?:i|we)(?:'ll| will)? |{_I}{_WILL})(?P<verb>{_WORD})(?<!ed)(?P<deed>(?: .*)?)",
        rf"^{_OWNED}(?: coming up)?$",  # "Job interview tomorrow!"
    )
]
_OFF = re.compile(
    r"\b(?:cancell?ed|cancell?ing|called (?:\w+ ){0,3}off|(?:is|'s) off|fell through|scrapped|postponed|pulled out"
    r"|(?:not|n't) (?:going(?! to be| well)|happening|doing)|no longer|skipping|any ?more|n't have|rescheduled)\b"
)
_MOVED = re.compile(
    r"\b(?:mov|push|reschedul|postpon|delay|chang|bump|shift|switch|brought|put back|instead)"
)
_TOLD = re.compile(
    r"\b(?:went|was|were|did|had|got|passed|failed|nailed|aced|bombed|blew|missed|won|lost|said|finished|done"
    r"|over|back from|out of|survived|\w{3,}ed)\b"
)
_OUTCOME = re.compile(
    r"^(?:well )?(?:it|that) (?:all )?(?:went|(?:did not|didn't) go)\b|^i (?:think i )?(?:passed|failed|got the job"
    r"|(?:nailed|aced|blew|bombed|smashed) it)\b"
)
_GENERAL = stems("appointment meeting session call seeing going having big first new final visit")
_YOURS = {
    "my": "your",
    "our": "your",
    "me": "you",
    "us": "you",
    "myself": "yourself",
    "i": "you",
    "we": "you",
}


@dataclass(frozen=True)
class Plan:
    subject: str  # fits "How did ___ go?"
    starts: datetime
    ask_from: datetime  # when it is surely over
    said: str
    noticed: datetime | None = None  # when it was last spoken of


def warm(embed: Embed) -> None:
    """Embeds the examples, which the first plan would otherwise wait for."""
    _examples(embed)


def clauses(text: str) -> list[str]:
    """What a turn states, in pieces that each have one subject. It needs no punctuation."""
    found: list[str] = []
    for sentence in sentences(text[:_MOST_READ].replace("’", "'")):
        pieces = [""]
        for piece in filter(None, map(str.strip, _BREAK.split(" ".join(sentence.split())))):
            governed = _GOVERNS.search(pieces[-1][-12:]) and not re.search(r"\bi have$", pieces[-1], re.I)
            pieces.append(f"{pieces.pop()} {piece}" if governed else piece)
        if len(pieces) > 1 and re.match(r"(?:what )?if\b|suppose|imagine|unless", pieces[1], re.I):
            continue
        found += [piece.rstrip(".! ")[:400] for piece in pieces if statements(piece)]
    return found


def notice(text: str, now: datetime, embed: Embed | None) -> list[Plan]:
    """The plans that a turn mentions."""
    parts = ["", *clauses(text), ""]
    plans: list[Plan] = []
    weighed = 0
    for before, clause, after in zip(parts, parts[1:], parts[2:], strict=False):
        if _UNREAL.search(clause) or weighed == _MOST_PLANS:
            continue
        whole = " ".join(p for p in (before, clause, after) if p is clause or _only_when(p, now))
        when = moment(whole, now, waking=True)
        if not when or _only_when(clause, now):
            continue
        own = moment(clause, now)
        if subject := _subject(own.without(clause) if own else clause):
            weighed += 1
            said = next((s for s in sentences(text[:_MOST_READ]) if clause in s.replace("’", "'")), whole)
            plan = Plan(subject, when.time, _over(when, clause), said if len(said) < 200 else whole, now)
            if _matters(subject, embed) and not any(same(plan, other) for other in plans):
                plans.append(plan)
    return plans


def revise(plan: Plan, text: str, now: datetime, embed: Embed | None) -> Plan | None:
    """The plan as it stands after this turn: None if it is off, or there is no more need to ask."""
    fresh = plan.noticed is not None and now - plan.noticed < _JUST_SAID
    about = False
    for clause in clauses(text[:MOST_CHARACTERS].lower())[:20]:
        if now >= plan.starts and _OUTCOME.search(clause):
            return None
        when = moment(clause, now, waking=True)
        off, moved = _OFF.search(clause), _MOVED.search(clause)
        refers = re.search(r"\b(?:it|they|he|she|meant)\b|^(?:i'm |i am )?not going(?: any ?more)?$", clause)
        about = _names(plan, clause, embed if off or moved else None) or bool((about or fresh) and refers)
        if not about or re.search(
            r"\b(?:if|hope|wish|might|maybe|may|could|should|(?:not|n't) (?:been )?(?:canc|mov))", clause
        ):
            continue
        if target := re.search(
            r"\b(?:to|till|until|for) (?!the [a-z]).*", clause[moved.end() :] if moved else ""
        ):
            when = moment(f"moved {target[0]}", now, waking=True) or when
        if moved and not when and (seconds := duration(clause)):
            shift = timedelta(seconds=-seconds if re.search("forward|earlier", clause) else seconds)
            return replace(plan, starts=plan.starts + shift, ask_from=plan.ask_from + shift, noticed=now)
        restated = (
            now < plan.starts
            and not off
            and re.search(r"(?:\bis|'s|meant|starts) (?:\w+ )?$", clause[: when.spans[0][0]] if when else "")
        )
        if when and (moved or restated):
            if not when.dated and plan.starts.date() > now.date():  # "pushed to 4" keeps its day
                words = " ".join(["moved", *([target[0]] if target else [clause])])
                when = moment(words, plan.starts.replace(hour=0, minute=0), waking=True) or when
            if not when.exact and when.time <= plan.starts < when.end:
                return plan
            return replace(plan, starts=when.time, ask_from=_over(when, clause), noticed=now)
        if off and not (when and now < plan.starts and moved):
            later = moment(text, now, waking=True) if _MOVED.search(text.lower()) else None
            if not later or later.time <= plan.starts:
                return None
            return replace(plan, starts=later.time, ask_from=_over(later, clause), noticed=now)
        if (
            now >= plan.starts
            and _TOLD.search(clause)
            and not re.search(r"\b(?:nervous|worried|scared|yet|about to|got (?:my|an?|the))\b", clause)
        ):
            return None
    return plan


def same(a: Plan, b: Plan) -> bool:
    """Whether these are one event, mentioned twice."""
    first, second = _key(a.subject), _key(b.subject)
    overlap = a.starts < b.ask_from and b.starts < a.ask_from
    shared = (
        (stems(a.subject) & stems(b.subject))
        and a.starts == b.starts
        and not (first - _GENERAL and second - _GENERAL)
    )
    return overlap and bool(first <= second or second <= first or shared)


def _only_when(clause: str, now: datetime) -> bool:
    when = moment(clause, now) if 0 < len(clause) < 60 and not _UNREAL.search(clause) else None
    return when is not None and stems(when.without(clause)) <= stems("starts begins well sharp")


def _subject(clause: str) -> str | None:
    found = next(filter(None, (shape.search(clause) for shape in _SHAPES)), None)
    if not found:
        return None
    parts = found.groupdict()
    if "deed" in parts:
        verb = re.sub(r"(?<=[^e])e$|(?<=^[^aeiou][aeiou])([ntp])$", r"\1\1", parts.get("verb", "").lower())
        words = re.split(r" (?:and|that|to (?:see if|get|talk|discuss))\b", parts["deed"])[0].split()[:7]
        phrase = " ".join([f"{verb}ing", *words] if verb else [words[0].lower(), *words[1:]])
    elif "who" in parts:
        phrase = f"{parts['who']}'s {parts.get('thing', 'visit')}"
    else:
        phrase = re.sub(r"^(?:an?|another|this|that) ", "my ", parts["thing"], flags=re.I)
        if not re.match(r"(?:my|our|the|\w+'s|(?:dinner|lunch|coffee|drinks) with)\b", phrase, re.I):
            phrase = f"my {phrase[0].lower() if phrase[1:2].islower() else phrase[0]}{phrase[1:]}"
    phrase = re.sub(r"^(?=(?:mum|mom|dad|grandma|grandad|grandpa|nan)'s)", "my ", phrase, flags=re.I)
    phrase = re.sub(
        r"^(?:The|Dinner|Lunch|Coffee|Drinks|My (?:Mum|Mom|Dad))\b", lambda m: m[0].lower(), phrase
    )
    return (
        None
        if re.search(r"\byour?\b", phrase, re.I)
        else " ".join(_YOURS.get(w.lower(), w) for w in phrase.split())
    )


def _over(when: Moment, clause: str) -> datetime:
    if when.exact:
        stated = (
            duration(when.without(clause)) if re.search(r"\d.hour|hours? long|for \w+ hours", clause) else 0
        )
        return when.time + max(_LASTS, timedelta(seconds=stated or 0))
    if (
        when.end.hour == 0
        and when.time.hour < _EVENING - 1
        and not re.search(r"dinner|party|gig|concert|date|drinks", clause)
    ):
        return when.end - timedelta(hours=24 - _EVENING)
    return when.end


def _matters(subject: str, embed: Embed | None) -> bool:
    if embed is None:
        return bool(
            stems(subject)
            & (stems(_OCCASIONS) - stems("giving first day new job house friends family product"))
        )
    occasions, chores = _examples(embed)
    vector = embed([re.sub(r"\byour ", "", subject)])[0]
    return float((occasions @ vector).max()) > max(_OCCASION, float((chores @ vector).max()))


@lru_cache(maxsize=2)
def _examples(embed: Embed) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    return embed(_OCCASIONS.split("|")), embed(_CHORES.split("|"))


def _key(subject: str) -> set[str]:
    return (stems(subject) - _GENERAL) or stems(subject)


def _names(plan: Plan, clause: str, embed: Embed | None) -> bool:
    """Whether the clause speaks of this plan, and not of someone else's or of another like it."""
    ours, said = stems(plan.subject), stems(clause)
    phrase = re.search(rf"\b(?:my|the|our) ({_THING})", clause)
    owner = re.search(
        r"\b(\w+)'s (?!been|off|now|not|got|at|on|over|done|\w+ed\b)|\b(his|her|their) ", clause
    )
    if owner and not stems(owner[0]) <= ours:
        return False
    if (other := re.search(rf"\bwith (?:my |the )?({_WORD})", clause)) and " with " in plan.subject:
        return stems(other[1]) <= ours
    if _key(plan.subject) & said - stems("job"):
        return True
    if phrase and (head := stems(phrase[1].split()[0])) and head <= ours:
        return True
    if not phrase or embed is None:
        return False
    vectors = embed([plan.subject.replace("your ", ""), _OFF.split(_MOVED.split(phrase[1])[0])[0]])
    return float(vectors[0] @ vectors[1]) > _ALIKE
