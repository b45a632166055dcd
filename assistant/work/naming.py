"""The file names and web addresses in a request. What each is for is left to the model."""

import re
from pathlib import PurePath

from assistant.text.wording import folded, stems

_URL = re.compile(
    r"\b(?:https?://|www\.)[^\s\"“”<>]+|(?<![\w@.-])(?:[\w-]+\.)+(?:com|org|net|io|gov|edu|uk)\b\S*", re.I
)
_FILE = re.compile(
    r"(?<!\w)[\"“']((?:[\w./-]+ ){1,2}[\w-]+\.[a-z]{2,4})[\"”']"
    r"|(?<![\w@./\\~:-])((?:[a-z]:)?[\w./\\~-]*\w(?:\.[a-z][a-z\d]{1,4}| dot (?:txt|md|csv|json)))\b(?!@)",
    re.I,
)


def urls(words: str) -> list[str]:
    found = (url.rstrip(".,;:!?)'") for url in _URL.findall(words))
    return [url if "://" in url else f"https://{url}" for url in found]


def files(words: str) -> list[str]:
    found = _FILE.findall(_URL.sub(" ", words))
    return list(dict.fromkeys((quoted or bare).replace(" dot ", ".") for quoted, bare in found))


def without_names(words: str) -> str:
    return _FILE.sub(" ", _URL.sub(" ", words))


def described(words: str, listed: list[str]) -> list[str]:
    """The listed files whose names were said without their endings, as in "my shopping list"."""
    said, named = stems(without_names(words)), {folded(PurePath(name).stem) for name in files(words)}
    others = [name for name in listed if folded(PurePath(name).stem) not in named]
    return [name for name in others if (stem := stems(PurePath(name).stem)) and stem <= said]


def quoted_from(words: str, part: str) -> str:
    """The part as the user spelt it, or nothing if it is not theirs."""
    part = part.strip()
    start = words.find(part) if part in words else words.lower().find(part.lower())
    return words[start : start + len(part)] if start >= 0 else ""
