"""The user's words about themselves, as they would be said back to them."""

import re

_YOURS = {
    "i": "you", "me": "you", "my": "your", "mine": "yours", "myself": "yourself", "i'm": "you're",
    "im": "you're", "i've": "you've", "ive": "you've", "i'll": "you'll", "i'd": "you'd", "i am": "you are",
    "i was": "you were", "am i": "are you", "we": "you", "our": "your", "we're": "you're",
    "we've": "you've", "us": "you",
}  # fmt: skip
_MINE = re.compile(rf"\b(?:{'|'.join(sorted(_YOURS, key=len, reverse=True))})(?![\w'-])", re.I | re.A)


def yours(words: str) -> str:
    return " ".join(
        _MINE.sub(lambda mine: mine[0] if mine[0] == "US" else _YOURS[mine[0].lower()], words).split()
    )
