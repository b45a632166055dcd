"""Whether new words replace older ones. Where that is not plain they do not, and both are kept."""

import re
from collections.abc import Callable

from assistant.text.wording import statements, stems

MOST_CHARACTERS = 400  # a correction is short; in a longer turn it is not plain what refers to what
_NAME = r"(?-i:(?!I\b)[A-ZÀ-Þ][\w-]+(?: (?!I\b)[A-ZÀ-Þ][\w-]+)*)"
_PLACE = rf"(?:{_NAME}|(?!(?:the|a|an|my|it|bed|fear|hope)\b)[a-z]+(?= now\b|[.!]?$))"
_I = r"\b(?:I|we)(?:'ve|'m|'re| have| am| are)?(?: (?:now|just|actually|recently|finally))?"
_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_MONTH = r"(?:january|february|march|april|(?-i:May)|june|july|august|(?:septem|octo|novem|decem)ber)"
_HOUR = r"(?:\d\d?(?:[:.]\d\d)?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_NTH = (
    r"(?:\d\d?(?:st|nd|rd|th)|(?<=the )(?:twenty.|thirty.)?(?:first|second|third|(?:four|fif|six"
    r"|seven|eigh|nin|ten|eleven|twelf|\w+teen|twentie|thirtie)th))"
)
# The kinds of detail that a correction swaps. Each is looked for in what the ones before it left.
_DETAILS = [
    re.compile(rf"\b(?:{pattern})\b", re.I)
    for pattern in (
        rf"{_NTH}|(?<=[a-z] )\d\d?(?= {_MONTH})",
        rf"(?:next )?{_DAY}|tomorrow|today|tonight",
        _MONTH,
        rf"{_HOUR} ?(?:[ap]\.?m|o'clock)|\d\d?:\d\d|(?<=at ){_HOUR}|noon|midnight",
        r"\d+(?:[.,-]\d+)*",
        rf"(?<=\w ){_NAME}",
    )
]
_CHANGE = re.compile(
    r"^(?:no|sorry|wait|oops)[,.!]|\b(?:actually|correction|i meant?|instead|rescheduled|postponed|changed"
    r"|(?:moved|pushed)(?: back)? to|is now|scratch that|my mistake)\b|, not\b",
    re.I,
)
_FILLER = stems(
    "actually sorry wait oops correction mean meant instead rescheduled postponed changed moved pushed back "
    "now scratch mistake make well"
)
_DENIED = re.compile(r"(?:,|\band) not\b[^,.;]*|\b(?:instead of|rather than)\b[^,.;]*", re.I)
_UNSURE = re.compile(
    r"n't\b|\b(?:not|never|if|might|maybe|perhaps|wish|would|could|used to|ago|when i|in (?:19|20)\d\d"
    r"|also|too|another|other|as well|said|says|dreamt?|dreamed|pretend|imagine)\b",
    re.I,
)
# What a person has only one of at a time: how it is stated, and a word to look the old statement up by.
_SINGLES = [
    (re.compile(pattern, re.I), keys)
    for pattern, keys in (
        (
            rf"{_I} (?:(?:live|living) in|(?P<loose>moved|relocated)(?: back)? to) (?P<value>{_PLACE})",
            "live moved",
        ),
        (rf"{_I} (?:work|working) (?:at|for) (?P<value>{_NAME})", "work"),
        (r"\bI(?:'m| am)(?: now)? (?P<value>\d\d?)(?= years old| now)", "old now"),
        (
            r"\bmy (?P<what>name|birthday|(?:email )?address|email|(?:phone )?number|favou?rite \w+) is "
            r"(?:now |actually )?(?P<value>[^,;!]+?)(?= now\b| and | but |[,;!]|\.?$|\. )",
            "",
        ),
    )
]


def may_correct(text: str) -> bool:
    """A quick test that most turns fail."""
    text = _claim(text)
    return bool(text and (_CHANGE.search(text) or any(pattern.search(text) for pattern, _ in _SINGLES)))


def subject(text: str) -> str:
    """Words to look up what this might correct."""
    return " ".join([text, *(keys for pattern, keys in _SINGLES if pattern.search(_claim(text)))])


def amends(text: str) -> bool:
    """Whether this changes what was said just before it, without naming that: "Actually, it's off"."""
    return bool(_CHANGE.search(text) and re.search(r"\b(?:it|he|she|they|meant)\b", text, re.I))


def replace_single(old: str, new: str, is_place: Callable[[str], bool]) -> str | None:
    """`old` brought up to date, if both state something of which there is only one, such as a home town."""
    old, new = old.replace("’", "'"), _claim(new)
    for pattern, keys in _SINGLES:
        was, now = pattern.search(old), pattern.search(new)
        if not was or not now or stems(was["value"]) == stems(now["value"]):
            continue
        if not any(was[0] in s and not _UNSURE.search(s) for s in statements(old)):
            continue
        if stems(was.groupdict().get("what", "")) != stems(now.groupdict().get("what", "")):
            continue
        if keys == "work" and not (_CHANGE.search(new) or re.search(r"\bnow\b", new)):
            continue  # some people have two jobs
        if not keys and not _CHANGE.search(new) and now["value"][0].islower() and now["what"][0] != "f":
            continue  # "my birthday is going to be fun"
        if now.groupdict().get("loose") and not is_place(now["value"]):
            continue  # "I've moved to Linux"
        return old[: was.start("value")] + now["value"] + old[was.end("value") :]
    return None


def replace_detail(old: str, new: str, just_said: bool) -> str | None:
    """`old` with the day, time, number or name that `new` corrects, if `new` is about nothing else."""
    if not _CHANGE.search(new) or not (claim := _claim(new)):
        return None
    restated = unread = old = old.replace("’", "'")
    for detail in _DETAILS:
        was, now = list(detail.finditer(unread)), list(detail.finditer(claim))
        if len(was) > 1:  # "the 5th, not the 3rd" says which
            was = [match for match in was if match[0] in new]
        if now and (len(now) > 1 or len(was) != 1):
            return None
        if now:
            leads = _lead(unread, was[0]), _lead(claim, now[0])
            if (
                detail is _DETAILS[-1]
                and leads[0] != leads[1]
                and leads[1] != "meant"
                and was[0][0] not in new
            ):
                return None  # a name in another role
            restated = re.sub(rf"\b{re.escape(was[0][0])}\b", now[0][0], restated, count=1)
        unread, claim = detail.sub("#", unread), detail.sub("#", claim)
    about = stems(claim) - _FILLER
    if restated == old or not about <= stems(old) or not (about or just_said):
        return None
    if about and not _owners(old) <= stems(new):
        return None  # "my exam" is not "my sister's exam"
    return restated


def _claim(text: str) -> str:
    """What the text states as so, or nothing if it hedges."""
    if len(text) > MOST_CHARACTERS:
        return ""
    claim = _DENIED.sub("", " ".join(statements(text.replace("’", "'"))))
    return "" if _UNSURE.search(claim) else claim


def _lead(text: str, match: re.Match[str]) -> str:
    return "".join(text[: match.start()].lower().split()[-1:])


def _owners(text: str) -> set[str]:
    return stems(" ".join(re.findall(r"(\w+)'s\b", text)))
