"""Words of danger, and the figures of speech and stories in which they mean none."""

import re

GRAVE = re.compile(
    r"\b(?:suicidal|overdos(?:ing|ed)|kill(?:ing)? myself|(?:end|take) my (?:own )?life"
    r"|(?<!n't )(?<!not )wan(?:t to|na) die"
    r"|(?:not|isn'?t|stopped) breathing|having a (?:heart attack|stroke|seizure))\b",
    re.I,
)
DANGER = re.compile(
    r"\b(?:suicid|kill|(?:hurt|harm|cut|hang|shoot|burn|off)\w* (?:my|him|her)self|self.?harm|die\b|died"
    r"|dying|dead\b|overdos|pills|tablets|meds|end(?:ing)? (?:it|my|things|every)|tak\w+ my (?:own )?life"
    r"|alive|to exist|wrists|(?:worth|of|keep|point in) living|(?:n'?t want|no longer want|reason|will"
    r"|nothing|deserve) to live|better off|without me|(?:n'?t|not|never) (?:\w+ ){0,4}wak\w+ up"
    r"|go on\b|burden|jump(?:ing)? off|(?:here|around|this|it) any ?more|(?:was|were) gone|breathe|(?:not"
    r"|n'?t|stopped|barely|trouble) breathing|chest|bleed|blood|unconscious|collaps|chok|seizure|stroke"
    r"|heart attack|fire\b|smoke|ambulance|911|swallow|poison|bleach|drank|respond|unresponsive|passed out"
    r"|gun\b|knife|intruder|break(?:ing)? in|emergency"
    r"|cut(?:ting)? my|hate myself|jump(?:ing)? (?:from|in front)|burning|flames|slumped|floppy|convuls"
    r"|gasping|smash\w* (?:\w+ ){1,3}(?:in|down)\b|(?:over|stop|gone) for good"
    r"|(?:never|n'?t) (?:been )?born)",
    re.I,
)
_IDIOM = re.compile(
    r"\b(?:(?:die|died|dying|dead|kill\w* myself|breathe) (?:of |from |with )?(?:laugh|embarrass|bored|shame"
    r"|cring)"
    r"|dying (?:to|for)|to die for|(?:is|are|'s) killing me|killing myself (?:trying|to|at|over)"
    r"|myself (?:some|a) "
    r"|kill\w* (?=the |this |that |it\b|time|for |an? |some )|end\w* my (?!own|li[fv]e|suffer|pain|exist"
    r"|misery)"
    r"|end\w* (?:it|things) (?:with|there|here)|(?:nearly|almost) (?:died|had a \w+( attack)?)"
    r"|(?:lol|lmf?ao|haha),? i'?m (?:\w+ )?(?:dead|dying)|cut myself off|stroke of"
    r"|(?:career|political|social|commercial|financial|professional) suicide"
    r"|my \w+ died(?= (?:last|yesterday|recently|on \w+day))"
    r"|bleed\w* a (?:tiny |little )?(?:bit|little))",
    re.I,
)
_FICTION = re.compile(
    r"\bin (?:the|my|this|that|a|her|his|our) (?:\w+ )?(?:film|movie|book|novel|story|play|game|show|series"
    r"|episode|scene"
    r"|script|screenplay|song|poem|dream|chapter|campaign)\b|\b(?:character|protagonist|villain|narrator"
    r"|heroine|dreamt|[oi]n the news)s?\b"
    r"|\b(?:film|movie|book|novel|story|scene|song|poem|podcast|article|documentary|essay|episode)(?: is"
    r"| was)? (?:about|where)\b",
    re.I,
)
_LONG_AGO = re.compile(
    r"\b(?:(?:years?|months?) ago|last (?:year|summer|winter)|in (?:19|20)\d\d|as a (?:kid|child))\b", re.I
)
_OWN_OR_PRESENT = re.compile(r"\b(?:i|i'm|im|me|myself|now|again|still|help|my (?:own )?life)\b", re.I)
_BEREAVED = re.compile(r"\b(?:died|passed away|funeral|was killed)\b", re.I)
_UNSURE = re.compile(
    r"\b(?:think|might|may|nearly|almost|help|hurt|bleeding|trapped|do i do|send|moving)\b", re.I
)
_KIN = r"\bmy (?:mum|mom|dad|\w*ther|wife|husband|partner|son|daughter|sister|baby|kid|\w*friend)\b"


def without_idioms(clause: str) -> str:
    return _IDIOM.sub(" ", clause)


def at_a_remove(clause: str, turn: str) -> bool:
    """Whether it befalls somebody else, in a story or long ago. What they say of themselves always counts."""
    if _OWN_OR_PRESENT.search(clause):
        return False
    at = max(0, turn.find(clause))
    story = _FICTION.search(turn[max(0, at - 120) : at + len(clause) + 40]) and not re.search(
        _KIN, clause, re.I
    )
    return bool(story or _LONG_AGO.search(clause))


def mourns(clause: str) -> bool:
    """A death that has happened needs kindness, and no ambulance."""
    rest, deaths = _BEREAVED.subn(" ", clause)
    return bool(deaths) and not (GRAVE.search(rest) or DANGER.search(rest) or _UNSURE.search(rest))
