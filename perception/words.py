"""What a transcript's words say about the turn: whether it is one, and whether it is over."""

import re

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
# What a transcriber writes for a sigh, a yawn, a laugh or a cleared throat.
_SOUND = re.compile(
    r"a+h+|a{2,}|o+h+|o{2,}h*|u+h+|u+m+|uh+m+|e+h+|e+r+m*|h*m+h*m*|h+|u+g+h+|a+r+g+h+|a+h+e+m+|a+w+|p+f+t*|p+h+e+w+"
    r"|w+h+e+w+|(?:h+[aeu]+)(?:h+[aeu]+)+h*|h+a+h*|h+u+h+|heh|hmph|oo+f|shh+|tsk|achoo|grr+|brr+"
    r"|sighs?|coughs?|laughs?|laughter|yawns?|sniffs?|groans?|gasps?"
)
_ASSENT = re.compile(r"\b(?:m+[- ]?hm+|uh[- ]huh|uh[- ]uh|nuh[- ]uh)\b", re.I)
_HESITATION = re.compile(r"u+h+|u+m+|uh+m+|e+r+m*|e+h+|a+h+|h*m+")
# Words that a sentence does not end on, whatever full stop a transcriber puts after them.
_LEANING = frozenset(
    """a an the and but or nor because if unless although whereas whether than my your our their its very
    i gonna wanna""".split()
)
_CONTRACTED = tuple(f"{subject}'" for subject in "i we you they it he she that there let".split())
# Words that can end a question ("What is it for?") but seldom a statement.
_DANGLING = frozenset(
    """of to for with from at into about as by like which who when where while since until is are was were
    be been have has had will would could should might we they he she some any just maybe""".split()
)


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'"))


def has_words(text: str) -> bool:
    """False for a transcript of nothing but sounds. "Mm-hmm" can be an answer, and so counts."""
    return bool(_ASSENT.search(text)) or any(not _SOUND.fullmatch(word) for word in words(text))


def _hesitates(text: str) -> bool:
    """Whether the text ends on "um" or the like."""
    last = (words(text) or [""])[-1]
    return bool(_HESITATION.fullmatch(last) and not _ASSENT.search(text[-9:]))


def ending(text: str) -> str:
    """How the words end: as a "question", a "statement", "open" to more, or plainly "unfinished"."""
    text = text.rstrip(" \"'”’)")
    last = (words(text) or [""])[-1]
    if _hesitates(text) or text.endswith(("...", "…", "-", "—", ",", ":")):
        return "unfinished"
    if text.endswith(("?", "？", "؟")):
        return "unfinished" if last in ("a", "an", "the", "and", "or", "but") else "question"
    if last in _LEANING or last.startswith(_CONTRACTED):
        return "unfinished"
    if not text.endswith((".", "!", "。", "！", "।")):
        return "unfinished" if last in _DANGLING else "open"
    return "open" if last in _DANGLING else "statement"
