"""One line of the companion's, from the model's first token to the last sample played."""

import base64
from collections.abc import Callable
from dataclasses import dataclass

from assistant.conversation.playback import Playback
from assistant.conversation.replies import Piece, Splitter
from assistant.initiative import tact
from assistant.messages import Emit, Event, Voiced
from assistant.models.request import ToolCall
from assistant.safety.claims import agrees
from assistant.text.wording import sentences
from assistant.voice.sentences import Sentences
from assistant.voice.speakable import readable, speakable
from assistant.work import reckoning

_FIRST_WORDS, _NEXT_WORDS = 2, 3  # the least in a phrase: while it sounds, a slow model can write the next
_PATIENCE = (
    0.12  # seconds to wait for a whole sentence, which sounds better and which a fast model has by then
)
_LOW_AUDIO = 0.45  # seconds left to play at which the next piece must go to the voice
_MOST_CHARACTERS = 12_000  # a runner that ignores the token limit is not listened to for ever


@dataclass
class _Part:
    text: str
    written: str
    announced: bool = False
    audio: Voiced | None = None  # until it is sent
    seconds: float | None = None  # once it is voiced


class Utterance:
    """Writing a line is separate from permission to speak it: the floor says when it may be heard."""

    def __init__(
        self,
        number: int,
        reason: str,
        emit: Emit,
        speak: Callable[[str], None] | None,
        language: str,
        stop: Callable[[], None] = lambda: None,
    ) -> None:
        """`stop` abandons the writing and the voicing of it."""
        self.number, self.reason, self.stop = number, reason, stop
        self.grounds: Event = {}  # why an unprompted line is spoken
        self.unchecked = False  # a standing limit keeps it back until it is whole
        self.calls = ""  # the model's `do:` lines or native calls, which are never spoken
        self.native = False
        self.pretended = False  # the model claimed a deed, and that sentence was replaced
        self.guards_deeds = False  # it stops short of agreeing, since there may be something to do
        self.agreed = False
        self.read_ahead = False  # the runner has been given it as history
        self.writing = True
        self.playback = Playback()
        self._emit, self._speak, self._language = emit, speak, language
        self._splitter = Splitter("thought" if reason == "thought" else "say")
        self._sentences = Sentences()
        self._parts: list[_Part] = []
        self._fixed = 0  # parts at the start that are not the model's
        self._to_voice = 0  # parts handed to the voice so far
        self._stages: dict[str, float] = {}  # when each step towards the first sound was reached
        self._characters = 0
        self._thought = ""
        self._thoughts: list[str] = []
        self._ended = False

    @property
    def text(self) -> str:
        return " ".join(part.text for part in self._parts)

    @property
    def worded(self) -> str:
        """The model's share of the text."""
        return " ".join(part.text for part in self._parts[self._fixed :])

    @property
    def fixed(self) -> str:
        """The share of the text that is not the model's."""
        return " ".join(part.text for part in self._parts[: self._fixed])

    @property
    def talks(self) -> bool:
        """Whether the model has begun on words for the user."""
        return bool(self.worded) if self.guards_deeds else "first_word" in self._stages

    @property
    def denies(self) -> bool:
        """Whether other words lead up to the denial of a claim, which is not yet on its way."""
        waiting = [part.written for part in self._parts[self._to_voice :] if not part.announced]
        return waiting[-1:] == [tact.NOT_DONE] and len(self._parts) > 1

    @property
    def begun(self) -> bool:
        """Whether any of it has reached the listener."""
        return self.playback.length > 0 if self._speak else self.announced

    @property
    def announced(self) -> bool:
        return any(part.announced for part in self._parts)

    @property
    def overlong(self) -> bool:
        return self._characters > _MOST_CHARACTERS

    @property
    def thinking(self) -> str:
        """The private line that is still being written."""
        return self._thought

    def write(self, text: str, now: float) -> None:
        self._characters += len(text)
        if isinstance(text, ToolCall):
            self.calls, self.native = f"{self.calls if self.native else ''}{text}\n", True
        else:
            self._sort(self._splitter.feed(text), now)

    def finish(self, now: float, broken: bool = False) -> None:
        """A broken stream keeps its whole sentences and loses the fragment after them."""
        self.writing = False
        if not broken:
            self._sort(self._splitter.finish(), now)

    def take_thoughts(self) -> list[str]:
        thoughts, self._thoughts = self._thoughts, []
        return thoughts

    def voiced(self, audio: Voiced) -> None:
        part = next(part for part in self._parts if part.seconds is None)
        self._stages.setdefault("voiced", audio.at)
        part.audio, part.seconds = audio, len(audio.pcm) / 2 / audio.rate

    def pause(self, paused: bool, now: float) -> None:
        if paused != self.playback.paused:
            self.playback.set_paused(paused, now)
            if self.playback.length:
                self._send("audio_pause" if paused else "audio_resume", now)

    def advance(self, now: float, aloud: bool) -> None:
        """Moves words on to the voice, and audio on to the listener, as far as they may go."""
        self._stages.setdefault("asked", now)
        if self.unchecked:
            return
        # A reply is voiced while it is still a draft, to save time; a remark that may be held is not.
        if self._speak and (aloud or self.reason == "reply"):
            if self._starving(now) and (
                phrase := self._sentences.phrase(_NEXT_WORDS if self._parts else _FIRST_WORDS)
            ):
                self._take([phrase])
            for part in self._parts[self._to_voice :]:
                self._stages.setdefault("first_phrase", now)
                self._speak(part.text)
            self._to_voice = len(self._parts)
        if aloud and not self.playback.paused:
            self._deliver(now)

    def over(self, now: float) -> bool:
        return self._ended and self.playback.drained(now)

    def heard(self, now: float) -> str:
        """The words that have reached the listener, taking those of a part to be evenly spaced."""
        words: list[str] = []
        left = self.playback.position(now)
        for part in self._parts:
            if not part.announced or part.seconds is None:
                break
            if left < part.seconds:
                units = part.text.split()
                return " ".join(words + units[: round(len(units) * left / part.seconds)])
            left -= part.seconds
            words.append(part.text)
        return " ".join(words)

    def _sort(self, pieces: list[Piece], now: float) -> None:
        for piece in pieces:
            if piece.kind == "say":
                self._stages.setdefault("first_word", now)
                self._take(self._sentences.feed(piece.text) if piece.text else self._sentences.flush())
            elif piece.kind == "do":
                self.calls += "" if self.native else piece.text
            elif piece.text:
                self._thought += piece.text
            else:
                self._thoughts.append(" ".join(self._thought.split()))
                self._thought = ""

    def begin_with(self, line: str) -> None:
        self.add(sentences(line))
        self._fixed = len(self._parts)

    def reword(self, text: str) -> None:
        """Replaces the model's share, before any of it has gone to the voice."""
        del self._parts[self._fixed :]
        self.add(sentences(text))

    def drop_denial(self) -> None:
        self._parts.pop()

    def _take(self, pieces: list[str]) -> None:
        for piece in pieces:
            if self._language == "en":  # others write "1.200" for twelve hundred
                piece = reckoning.put_right(piece, self.worded)
            first, comma, _ = piece.partition(",")
            if not self.worded and comma and first.isalpha() and first.islower():
                # After a label, a model often writes "okay,".
                piece = piece[0].upper() + piece[1:]
            self.agreed |= self.guards_deeds and not self.worded and agrees(piece)
            if self.pretended or self.agreed:  # what follows would only build on it
                return
            said = tact.screened(piece)
            self.pretended = said == tact.NOT_DONE
            if self.pretended and self._fixed:  # the read-back has told what was really done
                return
            if said == piece or all(part.written != said for part in self._parts):
                self.add([said])

    def add(self, pieces: list[str]) -> None:
        for piece in pieces:
            text, written = speakable(piece, self._language), readable(piece)
            if text:
                self._parts.append(_Part(text, written, seconds=None if self._speak else 0.0))

    def _starving(self, now: float) -> bool:
        if not self.writing or now - self._stages.get("first_word", now) < _PATIENCE:
            return False
        waiting = self._sentences.waiting
        if any(part.seconds is None for part in self._parts) or tact.doubtful(waiting):
            return False
        if reckoning.has_begun(waiting):
            return False
        return sum(part.seconds or 0 for part in self._parts) - self.playback.position(now) < _LOW_AUDIO

    def _deliver(self, now: float) -> None:
        for part in self._parts:
            if not part.announced:
                part.announced = True
                extra = {"written": part.written} if part.written != part.text else {}
                self._send("say", now, text=part.text, reason=self.reason, **extra, **self.grounds)
            if part.audio and part.seconds:
                if not self.playback.length:
                    self._send("timing", now, **{stage: round(at, 3) for stage, at in self._stages.items()})
                self.playback.add(part.seconds, now)
                self._send("audio", now, rate=part.audio.rate, pcm=base64.b64encode(part.audio.pcm).decode())
            part.audio = None
        if not (self.writing or self._ended) and all(part.seconds is not None for part in self._parts):
            self._ended = True
            if self.playback.length:
                self._send("audio_end", now)

    def _send(self, kind: str, now: float, **fields: object) -> None:
        event: Event = {"type": kind, "at": round(now, 3), "utterance": self.number, **fields}
        self._emit(event)
