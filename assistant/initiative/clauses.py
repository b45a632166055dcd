"""Cuts a turn into clauses, for the check on contradictions."""

import re

from assistant.text.wording import sentences, statements

_MOST_READ = 6000  # characters of a turn: about six minutes of speech
_MOST_CLAUSE = 300  # characters: what runs on further has changed its subject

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
