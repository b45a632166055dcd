"""Who has the floor, and what the user's words mean for it."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from perception.words import has_words, words

_BACKCHANNEL = re.compile(
    r"(?:(?:yeah?|yes|yep|yup|ya|yah|ok|okay|kay|k|right|alright|all right|sure|true|cool|nice|great|good|"
    r"wow|exactly|indeed|totally|absolutely|interesting|gotcha|got it|i see|i know|of course|makes sense|"
    r"go on|that's (?:right|true)|fair enough|ja|oui|sí|si|sim|vale|genau|d'accord|да|はい|うん|对|嗯) ){0,3}"
)
_ECHO_WORDS = 3  # fewer may be the user picking one of the choices just offered
_ECHO_SHARE = 0.8  # of the words heard that must follow the line's own, in order
_NAME_LIKENESS = 0.82  # Whisper spells a name in several ways: "pipe up", "Pipup"
_EXCHANGE = 10.0  # seconds after its line in which an answer needs no name
_UNNAMED_TURNS = 4  # in a row; or a television that got in once would keep the exchange going


def is_backchannel(text: str) -> bool:
    """Words that only show the user is listening."""
    spoken = "".join(f"{word} " for word in words(text) if has_words(word))
    return bool(_BACKCHANNEL.fullmatch(spoken)) and not (spoken and text.endswith("?") and len(spoken) > 6)


def is_echo(text: str, line: str) -> bool:
    """Its own line, come back through the microphone despite the echo filter."""
    heard = words(text)
    runs = SequenceMatcher(None, heard, words(line), autojunk=False).get_matching_blocks()
    return len(heard) >= _ECHO_WORDS and sum(run.size for run in runs if run.size > 1) >= _ECHO_SHARE * len(
        heard
    )


def names(text: str, name: str) -> bool:
    heard, wanted = words(text), "".join(words(name))
    spans = ("".join(heard[start : start + size]) for start in range(len(heard)) for size in (1, 2, 3))
    return any(SequenceMatcher(None, span, wanted).ratio() >= _NAME_LIKENESS for span in spans)


@dataclass
class Floor:
    name: str
    by_name: bool = False
    began: float = 0.0  # when the user's voice did
    over: str | None = None  # the line that the user's voice began over
    answering: bool = False  # it began as that line's closing question was ending
    last_line: str = ""
    asked: bool = False  # that line held an action's question
    line_ended: float = -_EXCHANGE
    unnamed: int = _UNNAMED_TURNS  # only its name opens an exchange

    def meant_for_it(self, text: str, whole: bool = True) -> bool:
        """Whether spoken words are a turn, and not a backchannel, an echo or talk with someone else."""
        if self.over is not None and not whole and len(words(text)) < _ECHO_WORDS:
            return False  # too early to tell
        if self.over is not None and (
            is_echo(text, self.over) or (is_backchannel(text) and not self.answering)
        ):
            return False
        in_exchange = self.over is not None or self.began - self.line_ended < _EXCHANGE
        return not self.by_name or names(text, self.name) or (in_exchange and self.unnamed < _UNNAMED_TURNS)
