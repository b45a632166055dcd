"""Word lists and phrases, read from a data file.

Entries stand under [headings], divided by "|" or a new line. In a phrase, "a/b" is either word, "a?" may be
left out, "@name" is any entry under that heading, "a*" is any word that starts so, "..." is a few words or
none, and "^" and "$" are the ends of the text.
"""

import re
from functools import cached_property
from itertools import chain
from pathlib import Path

from assistant.text.wording import folded
from perception.words import words

_GAP = r"(?: \S+){0,8}?"
_ENDS = {"^": "^", "$": "$", "...": _GAP}
_WHOLE = {"can't": "can not", "cannot": "can not", "won't": "will not", "gonna": "going to"}
_WHOLE |= {"wanna": "want to", "im": "i am", "ive": "i have", "cant": "can not", "wont": "will not"}
_WHOLE |= {"dont": "do not", "isnt": "is not", "anymore": "any more"}
# People leave apostrophes out as they type, and a transcript has them.
_WHOLE |= {f"{word}s": f"{word} is" for word in "what that there where when who how he she".split()}
_WHOLE |= {f"{word}nt": f"{word} not" for word in "did does was are have has could would should".split()}
_WHOLE |= {"theyre": "they are", "youre": "you are", "youve": "you have", "weve": "we have"}
_ENDINGS = {"n't": "not", "'ll": "will", "'ve": "have", "'m": "am", "'re": "are", "'d": "would", "'s": "is"}


def plain(text: str) -> str:
    """The form that phrases are matched against: words with a space before each, and no contractions."""
    return "".join(f" {_spelt_out(word)}" for word in words(folded(text)))


def _spelt_out(word: str) -> str:
    if "'" not in word or word in _WHOLE:
        return _WHOLE.get(word, word)
    for ending, whole in _ENDINGS.items():
        if word.endswith(ending):
            word = f"{word.removesuffix(ending)} {whole}"
    return word.replace("'", " ")


class Lexicon:
    def __init__(self, file: str | Path) -> None:
        """A bare name is that of a file beside this one."""
        self.entries: dict[str, list[str]] = {}
        under: list[str] = []
        for line in (Path(__file__).parent / file).read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                under = self.entries.setdefault(line.strip("[] "), [])
            elif not line.startswith("#"):
                under.extend(filter(None, map(str.strip, line.split("|"))))

    def vocabulary(self) -> set[str]:
        """Every word of every heading and entry."""
        return {*words(" ".join(chain(self.entries, *self.entries.values())))}

    def phrases(self, heading: str) -> "Phrases":
        return Phrases([[*map(self._slot, entry.casefold().split())] for entry in self.entries[heading]])

    def _slot(self, slot: str) -> str:
        if slot in _ENDS:
            return _ENDS[slot]
        choices = slot.removesuffix("?").split("/")
        options = [self.phrases(each[1:]).source for each in choices if each[0] == "@"]
        if spelt := [each.replace("*", r"\S*") for each in choices if each[0] != "@"]:
            options.append(rf" (?:{'|'.join(spelt)})\b")
        return f"(?:{'|'.join(options)}){'?' * slot.endswith('?')}"


class Phrases:
    """The phrases under one heading, to be found in `plain` text."""

    def __init__(self, phrases: list[list[str]]) -> None:
        self._phrases = phrases
        self.source = "|".join(map("".join, phrases))

    @cached_property
    def whole(self) -> re.Pattern[str]:
        return re.compile(f"(?= )(?:{self.source})")

    @cached_property
    def begun(self) -> re.Pattern[str]:
        """Matches where the text breaks off in one of the phrases, two or more words in."""
        cut = ("".join(f"(?:{slot}|$)" for slot in phrase) for phrase in self._phrases)
        return re.compile(rf"(?= \S+ )(?:{'|'.join(cut)})$")
