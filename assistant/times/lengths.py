"""Numbers and lengths of time, from typed or spoken English. text2num reads the number words."""

import re

from text_to_num import alpha2digit

MOST_CHARACTERS = 2000  # times are looked for this far into a text
DAY = 86400
_LONGEST = 3660 * DAY  # ten years: more is a figure of speech, and may not fit in a date
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": DAY, "w": 7 * DAY, "f": 14 * DAY}
_AMOUNTS = {"a": 1, "an": 1, "another": 1, "next": 1, "couple": 2, "few": 3, "half": 0.5, "quarter": 0.25}
_NUMERAL = (  # "second" is a unit, unless it is in "the second" or "March second"
    r"(?:zero|one|two|three|(?:four|six|seven|nine)(?:teen|ty|th)?|five|eight(?:een|y|h)?|ten(?:th)?"
    r"|eleven(?:th)?|twelve|(?:thir|fif)(?:teen|ty)|twenty|forty|hundred|thousand|million|first(?! thing)"
    r"|third|fifth|ninth|twelfth|[a-z]{3,5}t(?:een|ie)th"
    r"|(?:(?<=the )|(?<=the twenty.)|(?<=(?:ary|rch|ril|may|une|uly|ust|ber) ))second)\b"
)
_NUMBER = re.compile(
    rf"\b(?:(?P<digits>\d{{1,3}}(?:\.\d{{1,3}})?) (?P<scale>hundred|thousand|million)\b"
    rf"|(?:a (?=hundred|thousand|million))?{_NUMERAL}(?:[ -](?:and |point |oh )?{_NUMERAL}){{0,12}})",
    re.I,
)
_MILITARY = (  # "1700 hours" and "17h" are times of day, but not in "in 17h" or "a 16h fast"
    r"(?<!\bin )(?<!for )(?<!\ba )(?<!\ban )(?<!ery )(?<!ter )(?<!ext )"
    r"(?:(?:[01]\d|2[0-3])[0-5]\d ?h(?:ou)?rs|(?:0\d|1[3-9]|2[0-3]|(?<=at )\d\d?)h(?:[0-5]\d)?)\b"
)
_LENGTH = re.compile(
    rf"(?<![\d.:])(?!{_MILITARY})"
    r"(?:(?P<n>\d{0,9}\.?\d{1,9})|\b(?:a )?(?P<word>another|next|couple|few|half|quarter|an?)"
    r"(?:[ -]of)?(?:[ -]an?)?(?=[ -]))(?P<half> and a half| 1/2)?(?: more| full| whole)?[ -]?"
    r"(?P<unit>sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|(?<!next )(?:day|week|fortnight)s?"
    r"|(?<!\d{4})(?<=\d)[smd]|h)"
    r"(?![a-z])(?: and a (?P<more>half|quarter)\b|(?:(?<=h)|(?<=hour) |(?<=hours) )(?P<minutes>[0-5]\d)\b"
    r"(?![ -]?(?:min|sec|[:%])))?"
)


def numbers(text: str) -> str:
    """Number words as digits: "sixty thousand" is "60000", and "ten thirty" is "10 30"."""
    return _NUMBER.sub(_digits, text)


def duration(text: str) -> float | None:
    """The first length of time in the text, in seconds."""
    return next(
        (seconds for seconds, _, _ in _lengths(numbers(" ".join(text[:MOST_CHARACTERS].lower().split())))),
        None,
    )


def _digits(match: re.Match[str]) -> str:
    if match["digits"]:
        return str(round(float(match["digits"]) * int(alpha2digit(match["scale"].lower(), "en", 0))))
    words = re.sub(r"^a ", "one ", match[0].lower()).replace("-", " ")
    words = re.sub(r"(hundred|thousand|million) and ", r"\1 ", words)  # for the text2num that Intel Macs get
    return re.sub(r" oh (?=\d\b)", " 0", str(alpha2digit(words, "en", 0)))


def _lengths(plain: str) -> list[tuple[float, int, int]]:
    """Each length of time, with its span. "1 hour and 5 minutes" is one."""
    found: list[tuple[float, int, int]] = []
    last_unit = 0
    for match in _LENGTH.finditer(plain):
        amount = float(match["n"] or _AMOUNTS[match["word"]]) + (0.5 if match["half"] else 0)
        unit = _UNITS[match["unit"][0]]
        seconds = (amount + _AMOUNTS.get(match["more"], 0)) * unit + 60 * int(match["minutes"] or 0)
        start, before = match.start(), plain[: match.start()]
        if before.endswith("3 quarters of "):
            seconds, start = seconds * 0.75, start - len("3 quarters of ")
        if found and unit < last_unit and plain[found[-1][2] : start].strip(" ,") in ("", "and"):
            more, start, _ = found.pop()
            seconds += more
        if 0 < seconds <= _LONGEST:
            found.append((seconds, start, match.end()))
            last_unit = unit
    return found
