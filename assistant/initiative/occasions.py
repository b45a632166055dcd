"""What a clause says that the user will be at, and whether that is an occasion or a chore."""

import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from assistant.memory.recollection import Embed
from assistant.text.person import yours
from assistant.text.wording import stems
from assistant.times.moments import Moment

_MOST_WORDS = 8  # in a subject, which is to be spoken
_OCCASION = 0.33  # likeness to the nearest occasion, below which a phrase is something else
_CLEARLY = 0.53  # the same likeness, where the shape of the sentence is no evidence
_NEAR = 8  # words between a thing and its time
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
VAGUE = stems("first day new job house friends family product one manager up asking")
WORD = (
    r"(?!(?:is|are|has|have|will|and|or|at|on|in|to|for|from|with|about|of|that|it|i|we|s?he|they|you|as"
    r"|coming|starts?"
    r"|begins?"
    r"|later|then|now|too|again|booked|scheduled|planned|lined|just|lot|lots|near|wish|the|my|an?"
    r"|\w{3,}(?<!fami)ly)"
    r"(?![\w-]))[\w'&-]+"
)
THING = rf"{WORD}(?: {WORD}){{0,3}}"
_PHRASE = (
    rf"{THING}(?: (?:with|at|for|in|of|on|to(?= (?:my|our|the|(?-i:[A-Z])|\w+$)))"
    rf" (?:(?:my|our|the|an?) )?{WORD}(?: {WORD})?)?"
)
_OWNED = rf"(?P<thing>(?:(?:my|our|the|an?|this|that|another) )?{_PHRASE})"
_I = (
    r"(?:^|\b(?:i|we))(?:'?m|'re|'?ve|'ll| am| are| will)?"
    r"(?: ?\b(?:also|just|finally|actually|still|only|really))? ?\b"
)
_WILL = r"(?:(?:going|(?:have )?got|have|need|due|supposed|meant|about|planning) to |gonna |gotta |be )"
VERB = (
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
        rf"(?:her |his |their |an? |(?=surg))(?P<thing>{THING})",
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
        rf"^(?P<who>(?:my )?{THING}?)(?:'s| is| are) (?:coming|visiting)(?: over| round| to \w+)?$",
        # "I have to talk to my boss"
        rf"(?:\b(?:i|we)(?:'ll| will)? |{_I}{_WILL})(?P<verb>{VERB})\b(?P<deed>.*)",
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
    rf"|our )(?=({THING}))",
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


def warm(embed: Embed) -> None:
    """Embeds the examples, which the first plan would otherwise wait for."""
    for examples in (_OCCASIONS, _CHORES, _NEARBY):
        _examples(examples, embed)


def named_near(clause: str, when: Moment, embed: Embed) -> str | None:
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
            stems(head) - VAGUE
            and _likeness(name, embed, _NEARBY) > _CLEARLY
            and _likeness(head, embed) > _OCCASION
        ):
            return f"the {name}"
    return None


def subject_of(clause: str) -> str | None:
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
    return None if re.search(r"\byour?\b", phrase, re.I) else yours(phrase)


def matters(subject: str, embed: Embed | None) -> bool:
    if re.match(r"(?:lunch|dinner|coffee|drinks) with |meeting |proposing |presenting ", subject):
        return True  # whoever it is with
    if embed is None:
        return bool(stems(subject) & stems(_OCCASIONS) - VAGUE)
    return _likeness(re.sub(r"\byour ", "", subject), embed) > _OCCASION


def _likeness(phrase: str, embed: Embed, others: str = _CHORES) -> float:
    """To the nearest occasion; none if one of the others is nearer."""
    vector = embed([phrase])[0]
    occasion, chore = (float((_examples(each, embed) @ vector).max()) for each in (_OCCASIONS, others))
    return occasion if occasion > chore else 0.0


@lru_cache(maxsize=4)
def _examples(examples: str, embed: Embed) -> NDArray[np.float32]:
    return embed(examples.split("|"))
