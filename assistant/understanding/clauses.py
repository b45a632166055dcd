"""A turn as clauses that can each be one request, with or without punctuation."""

import re

from assistant.times.lengths import numbers
from assistant.understanding.teaching import ACTION, IF

_REACH = 16  # words back to an "if" or a "said" that may still govern a clause
_SENTENCE_END = re.compile(r"(?<=[.!?;])(?<![ap]\.m\.)\s+|\n")
_QUOTATION = re.compile(r'(?<!\S)["“][^"”]{1,200}["”]')
_QUESTION = r"what'?s|what (?:is|are|do|time|should)|how (?:do|many|much|long|far)|who (?:is|was|wrote)"
_QUESTION += r"|why (?:is|are|do|does)|where (?:is|are|can)"
_REQUEST = (
    r"(?:can|could|would|will) you|please|don'?t|do not|never|stop|keep|be|give|let'?s|leave|tell|remind|set"
    r"|forget|shut|no|focus|interrupt|cut|call|check|you can|i need|i'?m|good ?(?:bye|night)|bye|explain"
    r"|write|wh(?:at|y|o|ere|ich)|how|are you|is|do you|quiet (?:please|until|till)|stay|hush|shush|jump"
    r"|clear|list|from now|feel free|go ahead|you(?: may| needn'?t| don'?t|'re free)|zip|not a|wake|ping"
    r"|nudge"
    r"|cancel|quit"
)
_JOINT = re.compile(
    rf"(?:,? (?P<word>but|and|so|also|then|anyway|by the way|now)(?: also| then| first| just)?,? "
    r"|(?P<comma>,) )"
    rf"(?=(?:{_REQUEST})\b|{IF})|(?<=\w) (?=(?:{IF}|{_QUESTION}|(?:can|could) you|please \w+ \w+|stop me"
    r"|remind me|feel free"
    r"|from now on \w+|leave me|be quiet|don'?t (?:talk|say anything|speak|disturb|interrupt|bother))\b)",
    re.I,
)
_REPORTED = re.compile(
    r"\b(?:told|said|says|tells|telling|asked|asks|yell(?:ed|s)|shout(?:ed|s)|wrote|was like|goes)\b", re.I
)
_OWN_DOING = re.compile(
    r"\b(?:i|we|he|she|they)(?:'ll|'d| will| should| must| can| usually| just|.*(?<!you) to)\b[^,]*$", re.I
)
_NEW_START = re.compile(r"i\b|\w+ (?:you|me)\b|please|don'?t|wh|how", re.I)
_UNFINISHED = re.compile(
    r"\b(?:to|you|me|please|just|know|i|and|not|of|about|will|can|should|would|must|now on|they|we|ll)$", re.I
)
_ONLY_A_TIME = re.compile(
    r"(?:(?:like|around|hey|ok|okay|so|and|then|after|at|in|on|every|each|for|the|next|this|an?|half|quarter"
    r"|past|to"
    r"|about|until|till|[ap]m|o'clock"
    r"|noon"
    r"|\d[\d:.]*(?:[ap]m)?|\w*day|tomorrow|\w*night|morning|afternoon|evening|hours?|min\w*|later)(?:,? "
    r"|$))+",
    re.I,
)


def clauses(text: str) -> list[str]:
    """In order. A rule keeps its condition, and reported speech stays with whoever said it."""
    found = []
    # A quotation stays whole, however many sentences it has.
    text = _QUOTATION.sub(lambda quoted: re.sub(r"[.!?;]\s", ", ", quoted[0]), text)
    for sentence in _SENTENCE_END.split(text.replace("’", "'")):
        sentence, start = " ".join(sentence.split()), 0
        for joint in _JOINT.finditer(sentence):
            if _parts(sentence[start : joint.start()], joint, sentence[joint.end() :]):
                found.append(sentence[start : joint.start()])
                start = joint.end()
        found.append(sentence[start:])
    return [clause for clause in found if re.search(r"\w", clause)]


def _parts(left: str, joint: re.Match[str], right: str) -> bool:
    """Whether the two sides of this joint stand on their own."""
    word = (joint["word"] or "").lower()
    left = " ".join(left.split()[-_REACH:])
    if _REPORTED.search(left) or re.search(r"[\"“][^\"”]*$", re.sub(r'"[^"]*"', "", left)):
        return word in ("anyway", "by the way")
    if re.fullmatch(r"(?i)(?:\w+ )?(?:(?:can|could) you )?remind me(?: again)?", left):
        return False  # "remind me, who wrote it?"
    if not word and not joint["comma"] and re.match(r"(?i)how (?:do|can) i\b", left):
        return False
    if _ONLY_A_TIME.fullmatch(numbers(left)):
        return False  # "tonight at nine, remind me"
    if not word and not joint["comma"] and (len(left.split()) < 3 or _UNFINISHED.search(left)):
        return False
    if condition := re.search(IF, left, re.I):
        whole = ACTION.search(left[: condition.start()]) or ACTION.search(left, condition.end() + 6)
        another = re.search(IF, right, re.I) and ACTION.search(right)
        follows = re.match(r"i'?m\b", right, re.I) or ACTION.match(right)
        return bool(whole and (another or not follows) and not (re.match(IF, right) and not another))
    if re.match(IF, right, re.I):
        return bool(word or (joint["comma"] and ACTION.search(right)))
    if word in ("and", "then") and _OWN_DOING.search(left) and not _NEW_START.match(right):
        return False  # "I should sit down and be quiet"
    return not (word == "and" and ACTION.match(left) and re.search(IF, right, re.I))
