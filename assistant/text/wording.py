"""What can be told from English words alone, with no model."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import TypeVar

_Thing = TypeVar("_Thing")

_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"n't\b|'(?:s|m|re|ve|ll|d)\b")
_SUFFIX = re.compile(r"(?<=\w{3})(?:ing|ed|(?<!s)s)$")
_TAIL = re.compile(r"(?<=\w{3})(?:ie|[eiy]|(?<=([a-z]))\1)$")  # what a suffix changes: "studies", "running"
_COMMON = frozenset(
    """a an the and or but if so as of at by for with about to from in into on up out than then there here
    i me my mine we us our you your he him his she her it its they them their this that these those
    am is are was were be been being have has had having do does did doing will would can ca wo could
    should what whats when where which who whom whose why how not no yes yeah ok okay oh um uh hey hi
    hello thanks please any some very really just also too again get got tell told say said know
    remember remind recall mention mentioned anything something kind type""".split()
)
# A line's end is looked for only from the start of a run of spaces, or a long run would be read from each.
_SENTENCE = re.compile(r"(?<!\b[DM]r\.)(?<!\bMrs\.)(?<!\b[MS][st]\.)(?<=[.!?])\s+|(?<!\s)\s*\n\s*")
_OPENER = r"(?:(?:so|and|but|hey|hi|ok|okay|well|um|oh|please|sorry|now)\W+)*"
_QUESTION = re.compile(
    _OPENER + r"(?:(?:what|where|who|why|how|which)(?:'?s)?\b(?! an? | i )|when\b(?! i | we | my )"
    r"|(?:do|does|did|is|are|am|was|were|have|has|can|could|will|would|should)(?:n't)? "
    r"(?:i|you|we|he|she|it|they|my|the|there)\b|(?:tell|remind) me (?!to\b|in\b|at\b))"
)
_REQUEST = re.compile(
    _OPENER + r"(?:(?:get|give|tell|show|make|help|find|bring) (?:me|us)"
    r"|(?:write|explain|describe|count|play|translate|say|list|suggest|recommend|stop))\b"
)
_PAST = re.compile(
    r"\b(?:do you (?:still )?(?:remember|recall)|(?:did|have|had|was|were) (?:i|we)"
    r"|(?:i|we|you) (?:said|told|mentioned|talked|discussed)|did you (?:say|tell)|about me|who am i"
    r"|(?:what|where|when|who|which|how (?:old|many|much|often|tall))\b[\w ]{0,25} (?:do|am|are) (?:i|we)"
    r"|(?:what|where|when|who|which)(?: \w+)? (?:(?:is|was) it|was (?:the|that) \w+)(?: that)? (?:i|we)"
    r"|(?:idea|know|remember) (?:what|where|when|who|which) (?:i|we)"
    r"|any\w*(?: \w+)? i (?:can't|don't|need)|^(?:am i|do i (?:have|like|own))|my|our)\b"
)
_WISH = re.compile(r"\b(?:you|me|please|yes|more|on$|wonder\w*|curious|(?:'d like|'d love|want|need) \w+)\b")
_TELLS = re.compile(
    r"(?:\w+, |(?:and|so|but|just) )*(?:i|my|we|our|he|she|it|they|the|that|this|there|\w{3,}ing)\b"
)
_ASKING = {"what", "whats", "what's", "how", "why", "which"}
_ONE_FACT = re.compile(r"wh(?:at(?! are)|ere|o|ich|en)\S*(?: \S+){1,9}")
_ADVICE = re.compile(
    r"\b(?:should|shall|(?:how|where|what) (?:do|can|could) (?:i|we)(?! (?:live|work|do for|like"
    r"|have|own|study|drive|usually|take my)\b)"
    r"|(?:can|could|will|would) (?:i|we|you(?! (?:remind|tell|remember|recall)))"
    r"|how to|why (?:is|does|won't)|do you (?:think|like)|(?:good|best) way|ideas?(?! wh)|tips?|advice)\b"
)


def folded(text: str) -> str:
    """The form in which texts are compared: no case, one kind of space, one spelling of each character."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


def terms(text: str) -> list[str]:
    """The words that carry meaning, each once, in order."""
    words = _WORD.findall(_ENDING.sub("", unicodedata.normalize("NFC", text).lower().replace("’", "'")))
    return list(dict.fromkeys(word for word in words if word not in _COMMON))


def stems(text: str) -> set[str]:
    """Terms without their endings, so that "moving" meets "moved"."""
    return {_TAIL.sub("", _SUFFIX.sub("", term)) for term in terms(text)}


def sharing(wanted: set[str], things: Iterable[_Thing], text_of: Callable[[_Thing], str]) -> list[_Thing]:
    """The things whose text has any of these stems, those with the most first."""
    shares = [(len(wanted & stems(text_of(each))), each) for each in things]
    return [each for share, each in sorted(shares, key=lambda pair: -pair[0]) if share]


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE.split(text.strip()) if sentence]


def joined(parts: list[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def names(text: str) -> list[str]:
    """Capitalised words inside a sentence: mostly people, places and things."""
    found = re.findall(r"(?<=[\w,] )[^\W\d_]{2,}", text)
    return terms(" ".join(word for word in found if word[0].isupper()))


def statements(text: str) -> list[str]:
    """The sentences that tell something, as opposed to asking."""
    return [s for s in sentences(text) if terms(s) and not _asks(s) and not _REQUEST.match(folded(s))]


def asks(text: str) -> bool:
    """Whether any of it is a question or a request."""
    return any(_asks(s) or _REQUEST.match(folded(s)) for s in sentences(text))


def needs_little(text: str) -> bool:
    """Whether it is plainly a statement with no wish in it, or asks for one fact of the user's own."""
    plain = folded(text)
    if asks(text):
        return bool(_ONE_FACT.fullmatch(plain)) and asks_about_past(text)
    return bool(statements(text) and _TELLS.match(sentences(plain)[-1]) and not _WISH.search(plain))


def only_tells(text: str) -> bool:
    """Whether nothing in it, however it begins, sounds like a question or a wish."""
    plain = folded(text)
    return not (asks(text) or seeks_advice(text) or _WISH.search(plain) or _ASKING & {*plain.split()})


def asks_about_past(text: str) -> bool:
    """Whether this asks about the user's own life or earlier talk, which only memory can answer."""
    questions = [folded(sentence) for sentence in sentences(text) if _asks(sentence)]
    return any(_PAST.search(question) and not _ADVICE.search(question) for question in questions)


def seeks_advice(text: str) -> bool:
    return bool(_ADVICE.search(folded(text)))


def _asks(sentence: str) -> bool:
    return sentence.endswith(("?", "？")) or bool(_QUESTION.match(folded(sentence)))
