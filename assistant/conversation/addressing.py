"""Whether spoken words are meant for the companion, or are a backchannel, an echo or talk with others."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from assistant.conversation.utterance import Utterance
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
_QUESTION_TAIL = 1.0  # seconds before the end of its question from which "yeah" is the answer
_ECHO_TAIL = 0.5  # seconds for which a room still carries a line that has ended
_GOES_ON_WITHIN = 1.0  # seconds after a turn was taken to be over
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
class Addressing:
    name: str
    by_name: bool = False
    began: float = 0.0  # when the user's voice did
    over: str | None = None  # the line that the user's voice began over
    answering: bool = False  # it began as that line's closing question was ending
    went_on: bool = False  # it began so soon after their last turn that it is more of the same
    turn_ended_at: float = -_EXCHANGE
    last_line: str = ""
    asked: bool = False  # that line held an action's question
    line_ended: float = -_EXCHANGE
    unnamed: int = _UNNAMED_TURNS  # only its name opens an exchange

    def clear(self) -> None:
        self.last_line, self.over = "", None

    def spoke(self, heard: str, now: float, asked: bool) -> None:
        self.last_line, self.line_ended, self.asked = heard, now, asked

    def voice_began(self, line: Utterance | None, now: float) -> None:
        """`line` is the one that was being spoken."""
        self.began, self.answering, self.over = now, False, None
        self.went_on = now - self.turn_ended_at < _GOES_ON_WITHIN
        if line:
            left = line.playback.length - line.playback.position(now)
            self.over = line.text
            self.answering = not line.writing and line.text.endswith("?") and left < _QUESTION_TAIL
        elif now - self.line_ended < _ECHO_TAIL:
            self.over, self.answering = self.last_line, True

    def turn_ended(self, text: str, now: float) -> None:
        self.turn_ended_at = now
        self.over, self.unnamed = None, 0 if names(text, self.name) else self.unnamed + 1

    def may_be_its_own(self, text: str, speaking: bool) -> bool:
        """Whether the microphone may have caught the companion's voice."""
        return bool(self.over and (speaking or is_echo(text, self.over)))

    def meant_for_it(self, text: str, whole: bool = True) -> bool:
        if self.over is not None and not whole and len(words(text)) < _ECHO_WORDS:
            return False  # too early to tell
        if self.over is not None and (
            is_echo(text, self.over) or (is_backchannel(text) and not self.answering)
        ):
            return False
        in_exchange = self.over is not None or self.began - self.line_ended < _EXCHANGE
        return not self.by_name or names(text, self.name) or (in_exchange and self.unnamed < _UNNAMED_TURNS)
