"""Splits a streaming reply into words, calls and private thoughts. In doubt, a line stays private."""

import re
from dataclasses import dataclass
from typing import Literal

Kind = Literal["say", "thought", "do"]

_TAGS = ("thought", "thoughts", "thinking", "think", "reasoning")
_THOUGHT = (*_TAGS[:-1], "private thought", "inner thought", "internal thought")
_NAMES = (*_THOUGHT, "say", "do", "user", "human", "assistant")
_STARTS = "|".join(sorted({name[:end] for name in _NAMES for end in range(1, len(name) + 1)}))

_LABEL = re.compile(
    rf"[*_#(\[\"]{{0,4}}(?<![^\W_])({'|'.join(_NAMES)})(?: \(\w{{1,12}}\))?[*_\" ]{{0,3}}[:：\]]\Z", re.I
)
_TAG = re.compile(rf"<(/?)(?:{'|'.join(_TAGS)})>\Z", re.I)
_NOTE = re.compile(r"\[[^\]\n]*\](?=[^(]\Z)")  # "[10:53]" or "[silence]", but not a link
# The end of the text, for as long as it could still become one of the three above.
_UNSURE = re.compile(
    rf"(?:[*_#(\[\"]{{0,4}}(?:(?<![^\W_])(?:{_STARTS})(?: \(\w{{0,12}}\)?)?[*_\" ]{{0,3}})?"
    r"|</?[a-z]{0,9}|\[[^\]\n]{0,240}\]?)\Z",
    re.I,
)
_LINE_START = re.compile(r"\n[-*>\d. \t]*\Z")
_SENTENCE_START = re.compile(r"[.!?…。！？][\"”')\]]*\s*\Z")
_PROSE = re.compile(r"\b(?:a|one|another|quick|for|I|you|we|to|of) \Z", re.I)  # "Here's a thought: ..."
_TAIL = 24  # characters of context that decide whether a label is one


@dataclass(frozen=True)
class Piece:
    kind: Kind
    text: str  # "" marks the end of a line of this kind


class Splitter:
    """Reads one character at a time, so that the result cannot depend on the chunking."""

    def __init__(self, unlabelled: Kind = "say") -> None:
        self._unlabelled = unlabelled
        self._mode: Kind | Literal["opening", "tag", "over"] = "opening"
        self._opening = ""  # unlabelled text waits: a later `say:` would show that it was private
        self._unsure = ""
        self._tail = "\n"
        self._within_thought = False
        self._touching_label = False
        self._begun = False
        self._quoted = False
        self._brackets = 0
        self._pieces: list[Piece] = []

    def feed(self, text: str) -> list[Piece]:
        for character in text:
            if self._mode == "do":  # the rest can only be more calls, or a report of them
                self._pieces.append(Piece("do", character))
            elif self._mode != "over":
                self._read(character)
        return self._take()

    def finish(self) -> list[Piece]:
        if not (self._unsure.startswith("[") and self._between_sentences()):
            self._release(len(self._unsure))
        self._switch("over", self._unlabelled)
        return self._take()

    def _read(self, character: str) -> None:
        self._unsure += character
        if tag := _TAG.search(self._unsure):
            self._release(tag.start())
            if tag[1]:
                self._switch("thought" if self._within_thought else "opening", "thought")
            elif self._mode != "tag":
                self._within_thought = self._mode == "thought"
                self._switch("tag", self._unlabelled)
        elif self._mode != "tag" and (label := _LABEL.search(self._unsure)) and not _in_a_note(label):
            self._release(label.start())
            self._follow(label[1].lower(), label[0])
        elif (note := _NOTE.match(self._unsure)) and self._between_sentences():
            self._unsure = ""
            self._read(note.string[-1])
        elif unsure := _UNSURE.search(self._unsure):
            self._release(unsure.start())

    def _between_sentences(self) -> bool:
        return bool(_LINE_START.search(self._tail) or _SENTENCE_START.search(self._tail))

    def _follow(self, name: str, label: str) -> None:
        on_new_line = bool(_LINE_START.search(self._tail))
        if name in _THOUGHT and not (label[0].isalpha() and _PROSE.search(self._tail)):
            self._switch("thought", self._unlabelled)
        elif name == "say" and self._between_sentences():
            self._switch("say", "thought")
        elif name == "do" and on_new_line:
            self._switch("do", "thought")
        elif name in ("user", "human") and on_new_line:  # it has begun to play the user's part
            self._switch("over", self._unlabelled)
        elif name == "assistant" and on_new_line:
            self._unsure = ""
        else:
            self._release(len(self._unsure))

    def _switch(self, mode: Kind | Literal["opening", "tag", "over"], opening_was: Kind) -> None:
        if self._mode == "opening" and (mode == "over" or any(map(str.isalpha, self._opening))):
            self._mode = opening_was
            for character in self._opening:
                self._write(character)
        if self._begun:
            self._pieces.append(Piece("say" if self._mode == "say" else "thought", ""))
        self._mode, self._opening, self._unsure, self._tail = mode, "", "", "\n"
        self._begun, self._quoted, self._brackets = False, False, 0
        self._touching_label = mode != "opening"

    def _release(self, count: int) -> None:
        text, self._unsure = self._unsure[:count], self._unsure[count:]
        self._tail = (self._tail + text)[-_TAIL:]
        if self._mode == "opening":
            self._opening += text
        else:
            for character in text:
                self._write(character)

    def _write(self, character: str) -> None:
        """Passes a character on, less what only wraps the line: its quotes, and the label's own markup."""
        self._touching_label &= character in "*_"
        if character in '"“”' and (self._quoted or not self._begun):
            self._quoted = not self._begun
            return
        if not self._begun and (character.isspace() or self._touching_label):
            return
        self._brackets += (character in "([") - (character in ")]")
        if self._brackets < 0:
            self._brackets = 0
            return
        self._begun = True
        self._pieces.append(Piece("say" if self._mode == "say" else "thought", character))

    def _take(self) -> list[Piece]:
        joined: list[Piece] = []
        for piece in self._pieces:
            if joined and joined[-1].text and piece.text and joined[-1].kind == piece.kind:
                joined[-1] = Piece(piece.kind, joined[-1].text + piece.text)
            else:
                joined.append(piece)
        self._pieces = []
        return joined


def _in_a_note(label: re.Match[str]) -> bool:
    """As in "[I might say:] ...", where a label would let the note out."""
    return label[1].lower() == "say" and label.start() > 0 and bool(re.match(r"\[[^\]]*$", label.string[:-1]))
