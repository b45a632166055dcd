"""What a request names in so many words: files, addresses, and text to be written."""

import re

_URL = re.compile(
    r"\b(?:https?://|www\.)[^\s\"“”<>]+|(?<![\w@.-])(?:[\w-]+\.)+(?:com|org|net|io|gov|edu|uk)\b\S*", re.I
)
_FILE = re.compile(
    r"(?<!\w)[\"“']((?:[\w./-]+ ){1,2}[\w-]+\.[a-z]{2,4})[\"”']"
    r"|(?<![\w@./\\~:-])((?:[a-z]:)?[\w./\\~-]*\w\.[a-z][a-z\d]{1,4})\b(?!@)",
    re.I,
)
_WRITE = (
    r"write|save|put|store|record|append|add|jot|note|log|copy|create|make|leave|stick|drop|output|overwrite"
)
_INTO = r"(?:in|into|to|as|onto|at)(?: the (?:end|bottom) of)?"
_CALLED = r"(?: (?:a|the|my))?(?: new)?(?: (?:text )?(?:file|note))?(?: called| named)?"
_TARGET = re.compile(
    rf"(?:\b(?:{_WRITE}|writing|saving|saved|written|result|answer)\b(?:(?!\b(?:then|from)\b).)*\b{_INTO}"
    rf"|\b(?:into|create|make|overwrite|write)){_CALLED} $",
    re.I,
)
_SOURCE = re.compile(
    r"\b(?:figures|numbers|amounts|values|everything|add up|together)\b(?!.*\b(?:and|then)\b).* in $"
)


def urls(words: str) -> list[str]:
    found = (url.rstrip(".,;:!?)'") for url in _URL.findall(words))
    return [url if "://" in url else f"https://{url}" for url in found]


def files(words: str) -> tuple[list[str], list[str]]:
    """The names of the files to read, and of those to write."""
    words, end = _written(words), 0
    read: list[str] = []
    write: list[str] = []
    for match in _FILE.finditer(words):
        before, after, end = words[end : match.start()], words[match.end() :], match.end()
        target = (
            _TARGET.search(before)
            and not _SOURCE.search(before.lower())
            and not re.match(r" (?:up|tog)", after)
        )
        copied = read and re.fullmatch(rf".* (?:in)?to{_CALLED} ", before)
        (write if target or copied else read).append(match[1] or match[2])
    if len(write) > 1 and not read:  # "put the total of the costs in a.txt in b.txt"
        read, write = write[:-1], write[-1:]
    return list(dict.fromkeys(read)), write


def without_names(words: str) -> str:
    return _FILE.sub("FILE", _written(words))


def appends(words: str) -> bool:
    cue = r"\bappend|\b(?:end|bottom) of (?:\w+ )?(?:FILE|list)"
    cue += r"|\b(?:put|add)\b.* (?:on|to) my (?:\w+ )?(?:list|notes)"
    cue += r"|\badd (?!up\b)(?:(?!\b(?:and|then) (?:write|save|put)|FILE).)*\bto (?:\w+ ){0,3}FILE"
    return bool(re.search(cue, without_names(words), re.I))


def dictated(words: str) -> str | None:
    """The very text to write, unless the words only describe it: "a poem", "the total"."""
    for cue in (
        r"(?<!\w)[\"“'‘](?!FILE\W)(.+?)[\"”'’](?!\w)",
        r"(?:\b(?:saying|that says|containing|with the (?:text|words?|line)):?|FILE:) (.+)",
        rf"\b(?:{_WRITE})(?: down)? "
        rf"(?:that (?!{_INTO} )|(?!(?:an?|the|some|me|my|it|that|this|\d+|down)\b))"
        rf"(.+) (?:{_INTO}|on)(?:{_CALLED} FILE| (?:my|the) (?:\w+ )?(?:list|notes|file)\W*$)",
    ):
        if (match := re.search(cue, without_names(words), re.I | re.S)) and "FILE" not in match[1]:
            return match[1].strip()
    return None


def query(words: str) -> str:
    """What to search for, less the request to search and what is to be done with the answer."""
    words = re.split(rf"(?:,|,? and|,? then) (?:then )?(?:tell|let me|{_WRITE})\b", words)[0]
    lead = r"^.*?\b(?:search(?: (?:the )?(?:web|internet|online))?(?: for)?|look up|google|find out)\b"
    return re.sub(
        rf"{lead}|\b(?:online|on the (?:web|internet)|please|for me)\b", "", words, flags=re.I
    ).strip(" ,.?:")


def _written(words: str) -> str:
    return re.sub(r" dot (txt|md|csv|json|text)\b", r".\1", _URL.sub("URL", words), flags=re.I)
