"""Things the user has coming up that a friend would ask about afterwards."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from assistant.memory.recollection import Embed
from assistant.memory.wording import sentences, statements, stems
from assistant.understanding.subjects import asking
from assistant.understanding.times import MOST_CHARACTERS, Moment, duration, moment

_MOST_READ = 6000  # characters of a turn: about six minutes of speech
_MOST_CLAUSE = 300  # characters: what runs on further has changed its subject
_MOST_WORDS = 8  # in a subject, which is to be spoken
_MOST_PLANS = 4  # candidates weighed in one turn, at one embedding each
_LASTS = timedelta(hours=1)  # most appointments are over by then
_EVENING = 18  # a thing on "Friday" is over by this hour
_JUST_SAID = timedelta(minutes=3)  # for this long, "it" is the plan
_OCCASION = 0.33  # likeness to the nearest occasion, below which a phrase is something else
_CLEARLY = 0.53  # the same likeness, where the shape of the sentence is no evidence
_NEAR = 8  # words between a thing and its time
_SPEECH = 40  # words in a turn beyond which "we launch next week" is being proposed, or rehearsed
_ALIKE = 0.62  # "exam" and "test" are above this; "exam" and "interview" are not
# Examples that mark out two regions of meaning. Without an embedder, only their own words are known.
_OCCASIONS = (
    "job interview|exam, test|doctor|dentist|physio|surgery, operation|hospital scan|therapy session|vet"
    "|presentation, pitch|speech|meeting|call|one-on-one with my manager|asking for a raise|appointment"
    "|performance review, appraisal|date|dinner with friends|party|wedding|funeral|concert, gig, stand-up"
    "|audition|match, game|race, marathon|flight|trip|court hearing|house viewing|first day at new job"
    "|lesson, class|family visit|viva, thesis defence|product launch, demo"
    "|chemotherapy|graduation ceremony"
)
_CHORES = (
    "going to bed|waking up, alarm|eating lunch|cooking food|laundry, cleaning|buying groceries|bins|gym"
    "|bus, train|parcel delivery|rent, bill due|shop opening|watching tv|weather, sunset|working"
    "|day off, free time|taking a break|taking pills|going home|sending an email|phone battery"
    "|having a cold|election, news|world cup, super bowl, oscars|reading, studying, preparing"
)
_NEARBY = f"{_CHORES}|pets|dog|cat|a walk|judge|team|kids|restaurant|room"  # near an occasion, but not one
_VAGUE = stems("first day new job house friends family product one manager up asking")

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
_WORD = (
    r"(?!(?:is|are|has|have|will|and|or|at|on|in|to|for|from|with|about|of|that|it|i|we|s?he|they|you|as"
    r"|coming|starts?"
    r"|begins?"
    r"|later|then|now|too|again|booked|scheduled|planned|lined|just|lot|lots|near|wish|the|my|an?"
    r"|\w{3,}(?<!fami)ly)"
    r"(?![\w-]))[\w'&-]+"
)
_THING = rf"{_WORD}(?: {_WORD}){{0,3}}"
_PHRASE = (
    rf"{_THING}(?: (?:with|at|for|in|of|on|to(?= (?:my|our|the|(?-i:[A-Z])|\w+$)))"
    rf" (?:(?:my|our|the|an?) )?{_WORD}(?: {_WORD})?)?"
)
_OWNED = rf"(?P<thing>(?:(?:my|our|the|an?|this|that|another) )?{_PHRASE})"
_I = (
    r"(?:^|\b(?:i|we))(?:'?m|'re|'?ve|'ll| am| are| will)?"
    r"(?: ?\b(?:also|just|finally|actually|still|only|really))? ?\b"
)
_WILL = r"(?:(?:going|(?:have )?got|have|need|due|supposed|meant|about|planning) to |gonna |gotta |be )"
_VERB = (
    r"see|meet|talk|speak|present|pitch|ask|tell|call|ring|visit|start|fly|play|perform|sing|defend|propose"
    r"|move|get|view|interview|sign|compete|confront|discuss|teach|launch|graduate"
)
_ATTEND = (
    r"(?:hav(?:e|ing)(?: got)?|got|(?:do|sitt?|giv|tak|attend|host|runn?|teach|lead)(?:e|ing)?"
    r"|(?:go|going|off|heading|in|booked)(?: in| out)? (?:to|for|on)|(?<='ve)(?= an? ))"
)
_SHAPES = [  # each is matched against a clause whose time has been taken out
    re.compile(pattern, re.I)
    for pattern in (
        # "I've got an exam"
        rf"{_I}{_WILL}{{0,2}}{_ATTEND} (?!(?:to|been)\b|\w+ \w+ to (?:the|a) )"
        rf"(?:(?=(?:my|our|the|an?) )|(?<=have )|(?<=got )|(?<=having )){_OWNED}",
        # "My son has his recital"
        r"\b(?P<who>(?:my |our )\w+?|m[uo]m|dad|gran\w*|nan)(?:'s| is| has)? (?:having|has|have|got|sitting"
        r"|taking) "
        rf"(?:her |his |their |an? |(?=surg))(?P<thing>{_THING})",
        # "The call with Priya is"
        rf"(?:^|\b(?=my |our |the )){_OWNED}(?:'s| is| are| starts?| begins?| kicks off| leaves| will be)"
        r"(?: (?:coming up|booked|scheduled|set|happening|starting|now|finally|actually)(?: for)?)?$",
        # "Nervous about my viva"
        r"\b(?:(?:feel(?:ing)? \w+|nervous|worried|anxious|excited|stressed|scared|pumped"
        r""
        r"|(?:think|worry|stress|freak|panick|prep(?:ar|p)|study|revis|practi[sc]|rehears|cramm|train)ing"
        r"(?: out)?) (?:about|for)"
        rf"|dreading|forward to|there's|(?:luck|ready|crossed) (?:for|with|on|in)|^is(?= my| our| the)"
        rf"|before(?= my| our)) (?!\w+ing\b){_OWNED}",
        # "My parents are coming"
        rf"^(?P<who>(?:my )?{_THING}?)(?:'s| is| are) (?:coming|visiting)(?: over| round| to \w+)?$",
        # "I have to talk to my boss"
        rf"(?:\b(?:i|we)(?:'ll| will)? |{_I}{_WILL})(?P<verb>{_VERB})\b(?P<deed>.*)",
        # "Presenting to the board"
        rf"(?:{_I}{_WILL}{{0,2}}|\b(?:about|forward to) )(?!\w*thing|going to \w+ (?!with|for))"
        r"(?P<deed>\w{2,}ing\b.*)",
        # "Job interview!"
        r"^(?!.*\b(?:\w{3,}ed|great|good|nice|fun|lovely|bad|awful|rough|tough|long|what|see|happy)\b)"
        r"(?!(?:the|my|our|\w+'s) (?:\w+ ){1,3}\w+[^\Wsui]s\b)"  # with a verb, it is a sentence
        rf"{_OWNED}(?: coming up)?$",
    )
]
_NAMED = re.compile(
    r"(?:\b(?:the|an?|my|our|his|her|their|for|into|has|starts)|\w's) (?!his |her |their "
    rf"|our )(?=({_THING}))",
    re.I,
)
_NO_NEWS = re.compile(  # the past, the listener, an order, or a stranger's doings
    r"\b(?:your?|ago|(?<!at )last|since|(?<!is )(?<!are )(?<!'s )(?!booked|scheduled)\w{3,}ed|took|came|saw"
    r"|made|met|won|lost|felt|ran|gave"
    r"|tv|telly|news|let's|need|read|heard)\b|^(?:please|write|draft|find|book|check|look|plan|prepare|put"
    r"|add|move|send)\b"
    r"|^the (?:\w+ ){1,2}(?!has)\w+s (?:an?|his|her|their|its) ",
    re.I,
)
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
_GENERAL = stems("appointment meeting session call seeing going having big first new final visit")
_YOURS = {"my": "your", "our": "your", "me": "you", "us": "you", "myself": "yourself"}


@dataclass(frozen=True)
class Plan:
    subject: str  # fits "How did ___ go?"
    starts: datetime
    ask_from: datetime  # when it is surely over
    said: str
    noticed: datetime | None = None  # when it was last spoken of


def warm(embed: Embed) -> None:
    """Embeds the examples, which the first plan would otherwise wait for."""
    for examples in (_OCCASIONS, _CHORES, _NEARBY):
        _examples(examples, embed)


def clauses(text: str) -> list[str]:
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
    parts = ["", *clauses(text), ""]
    plans: list[Plan] = []
    weighed = 0
    for before, clause, after in zip(parts, parts[1:], parts[2:], strict=False):
        if _UNREAL.search(clause) or weighed == _MOST_PLANS or asking(clause):
            continue
        if len(text.split(maxsplit=_SPEECH)) > _SPEECH and re.search(
            rf"(?i)\bwe (?:will )?(?:{_VERB})\b", clause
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
        subject = _subject(untimed)
        weighed += bool(subject or own)
        if not (subject and _matters(subject, embed)):
            subject = _occasion(clause, own, embed) if own and embed else None
        if subject:
            said = next((s for s in sentences(text[:_MOST_READ]) if clause in s.replace("’", "'")), whole)
            plan = Plan(subject, when.time, _over(when, clause), said if len(said) < 200 else whole, now)
            if not any(same(plan, other) for other in plans):
                plans.append(plan)
    return plans


def revise(plan: Plan, text: str, now: datetime, embed: Embed | None) -> Plan | None:
    """The plan as it stands after this turn: None if it is off, or there is no more need to ask."""
    begun = now >= plan.starts
    about = plan.noticed is not None and now - plan.noticed < _JUST_SAID
    dropped = False
    for clause in clauses(text[:MOST_CHARACTERS].lower())[:20]:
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


def same(a: Plan, b: Plan) -> bool:
    """Whether these are one event, mentioned twice."""
    first, second = stems(a.subject) - _GENERAL, stems(b.subject) - _GENERAL
    if not first or not second:  # "your appointment" may be any, so the time must tell
        return a.starts == b.starts or (first == second and a.starts < b.ask_from and b.starts < a.ask_from)
    return a.starts < b.ask_from and b.starts < a.ask_from and (first <= second or second <= first)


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
        return replace(plan, starts=when.time, ask_from=_over(when, plan.subject), noticed=now)
    if verb and (seconds := duration(clause)):
        shift = timedelta(seconds=-seconds if re.search("forward|earlier", clause) else seconds)
        return replace(plan, starts=plan.starts + shift, ask_from=plan.ask_from + shift, noticed=now)
    return None


def _only_when(clause: str, now: datetime) -> bool:
    when = moment(clause, now) if 0 < len(clause) < 60 and not _UNREAL.search(clause) else None
    return when is not None and stems(when.without(clause)) <= stems("starts begins well sharp")


def _beside(clause: str, when: Moment) -> str:
    """The part of the clause that its time belongs to: in "we sign and tell them on Friday", the telling."""
    joins = re.finditer(
        r" (?:and|then) (?=\w+(?<!ing) (?:the|my|our|an?|them|him|her|it|everyone)\b)", clause
    )
    return clause[max((join.end() for join in joins if join.end() <= when.spans[0][0]), default=0) :]


def _occasion(clause: str, when: Moment, embed: Embed) -> str | None:
    """Whatever the shape of the statement, a thing named near its time that is clearly an occasion."""
    if _NO_NEWS.search(clause):
        return None
    left, right = when.spans[0][0], when.spans[-1][1]
    for start, end in when.spans:
        clause = clause[:start] + "," * (end - start) + clause[end:]
    things = [
        found[1].removesuffix(" takes place").removesuffix(" happens")
        for found in _NAMED.finditer(clause)
        if len((clause[found.end(1) : left] + clause[right : found.end()]).split()) <= _NEAR
        and (found.start() or re.search("takes place|happens", found[1]))  # not "the surgery opens at 8"
    ]
    for name in reversed(things[-3:]):
        head = name.split()[-1]  # an "interview shirt" is a shirt
        if (
            stems(head) - _VAGUE
            and _likeness(name, embed, _NEARBY) > _CLEARLY
            and _likeness(head, embed) > _OCCASION
        ):
            return f"the {name}"
    return None


def _untimed(clause: str, when: Moment) -> str:
    """The clause less its time. "Tonight's my class" is "is my class", and "tomorrow's exam" is "my exam"."""
    left, right = when.spans[0]
    if clause[left:right].endswith("'s"):
        word = "is" if re.match(r" (?:my|our|the) ", clause[right:]) else "my"
        return f"{clause[:left]}{word} {replace(when, spans=((0, right), *when.spans[1:])).without(clause)}"
    return when.without(clause)


def _subject(clause: str) -> str | None:
    found = next(filter(None, (shape.search(clause) for shape in _SHAPES)), None)
    if not found:
        return None
    parts = found.groupdict()
    if "deed" in parts:
        verb = re.sub(r"(?<=[^e])e$|(?<=^ge)(t)$", r"\1\1", parts.get("verb", "").lower())
        deed = f"{verb}ing{parts['deed']}" if verb else parts["deed"][0].lower() + parts["deed"][1:]
        phrase = re.split(
            r" (?:and|that|who|wish|hopefully|for the first|to (?:see|get|talk|discuss))\b", deed
        )[0]
        while len(phrase.split()) > _MOST_WORDS:
            phrase = re.sub(
                r" (?:to|for|at|in|on|with|about)(?: (?!to |for |at |in |on |with |about )\S+)*$| \S+$",
                "",
                phrase,
                count=1,
            )
    elif "who" in parts:
        phrase = f"{parts['who']}'s {parts.get('thing', 'visit')}".replace("s's", "s'")
    else:
        phrase = re.sub(r"^(?:an?|another|this|that) ", "my ", parts["thing"], flags=re.I)
        if not re.match(r"(?:my|our|the|\w+'s|(?:dinner|lunch|coffee|drinks) with)\b", phrase, re.I):
            phrase = f"my {phrase[0].lower() if phrase[1:2].islower() else phrase[0]}{phrase[1:]}"
    phrase = re.sub(r"^(?=(?:mum|mom|dad|grandma|grandad|grandpa|nan)'s)", "my ", phrase, flags=re.I)
    phrase = re.sub(
        r"^(?:The|Dinner|Lunch|Coffee|Drinks|[Mm]y (?:Mum|Mom|Dad))\b", lambda m: m[0].lower(), phrase
    )
    return (
        None
        if re.search(r"\byour?\b", phrase, re.I)
        else " ".join(_YOURS.get(w.lower(), w) for w in phrase.split())
    )


def _over(when: Moment, clause: str) -> datetime:
    if when.exact:
        stated = re.search(r"\b\w+.hour \w|\w+ hours? long|for \w+ hours", clause)
        return when.time + max(_LASTS, timedelta(seconds=(stated and duration(stated[0])) or 0))
    late = when.time.hour >= _EVENING - 1 or re.search(
        r"dinner|party|gig|concert|date|drinks|wedding", clause
    )
    return when.end if late or when.end.hour else when.end - timedelta(hours=24 - _EVENING)


def _matters(subject: str, embed: Embed | None) -> bool:
    if re.match(r"(?:lunch|dinner|coffee|drinks) with |meeting |proposing |presenting ", subject):
        return True  # whoever it is with
    if embed is None:
        return bool(stems(subject) & stems(_OCCASIONS) - _VAGUE)
    return _likeness(re.sub(r"\byour ", "", subject), embed) > _OCCASION


def _likeness(phrase: str, embed: Embed, others: str = _CHORES) -> float:
    """To the nearest occasion; none if one of the others is nearer."""
    vector = embed([phrase])[0]
    occasion, chore = (float((_examples(each, embed) @ vector).max()) for each in (_OCCASIONS, others))
    return occasion if occasion > chore else 0.0


@lru_cache(maxsize=4)
def _examples(examples: str, embed: Embed) -> NDArray[np.float32]:
    return embed(examples.split("|"))


def _names(plan: Plan, clause: str, embed: Embed | None) -> bool:
    """Whether the clause speaks of this plan, and not of someone else's or of another like it."""
    ours, said = stems(plan.subject), stems(clause)
    phrase = re.search(rf"\b(?:my|the|our) ({_THING})", clause)
    owner = re.search(r"\b(\w+)'s (?!been|off|now|not|got|at|on|over|done|\w+ed\b)", clause)
    if owner and not stems(owner[0]) <= ours:
        return False
    if (other := re.search(rf"\bwith (?:my |the )?({_WORD})", clause)) and " with " in plan.subject:
        return stems(other[1]) <= ours
    if (ours - _GENERAL - _VAGUE or ours) & said:
        return True
    if phrase and (head := stems(phrase[1].split()[0])) and head <= ours:
        return True
    if not phrase or embed is None:
        return False
    vectors = embed([plan.subject.replace("your ", ""), _TOLD.split(phrase[1])[0]])
    return float(vectors[0] @ vectors[1]) > _ALIKE
