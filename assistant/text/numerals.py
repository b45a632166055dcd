"""English number words as digits. text2num reads them, once it is clear which words are numbers."""

import re

from text_to_num import alpha2digit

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


def numbers(text: str) -> str:
    """Number words as digits: "sixty thousand" is "60000", and "ten thirty" is "10 30"."""
    return _NUMBER.sub(_digits, text)


def _digits(match: re.Match[str]) -> str:
    if match["digits"]:
        return str(round(float(match["digits"]) * int(alpha2digit(match["scale"].lower(), "en", 0))))
    words = " ".join("one" if word == "a" else word for word in match[0].lower().replace("-", " ").split())
    for scale in ("hundred", "thousand", "million"):  # for the text2num that Intel Macs get
        words = words.replace(f"{scale} and ", f"{scale} ")
    return re.sub(r" oh (?=\d\b)", " 0", str(alpha2digit(words, "en", 0)))


def in_digits(text: str) -> str:
    """So that "1,275", "1275" and the same in words are one."""
    return re.sub(r"(?<=\d),(?=\d{3}\b)", "", numbers(text))
