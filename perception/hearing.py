"""Turns a stream of frames into turns. Its only measure of time is the audio itself."""

from collections import deque
from collections.abc import Callable
from typing import Protocol

import numpy as np

from perception.percepts import Clock, NoWords, Partial, Paused, Post, Samples, Speaking, Turn
from perception.vad import FRAME, RATE
from perception.words import ending, has_words, words


def _frames(seconds: float) -> int:
    return round(seconds * RATE / FRAME)


_VOICE_ON, _VOICE_OFF = 0.5, 0.35  # the gap between them keeps a fading word from flickering
_CLEAR, _CLEAR_FRAMES = 0.9, 2  # even one short word is this clear a voice; coughs and barks seldom are
_ONSET = _frames(0.1)  # of voice to begin: less than the shortest "No", more than a click
_LEAD_IN = _frames(0.4)  # kept from before the onset, since the detector is late for soft consonants
_PAUSE = _frames(0.1)  # of silence before the words are read; being wrong costs only the reading
_FIRST_PARTIAL, _NEXT_PARTIAL = _frames(0.7), _frames(1.0)
_CLOSE_PARTIAL = _frames(0.5)  # while a rule waits for a word; it doubles the cost of listening
_SETTLE = _frames(6.0)  # a stretch this long is closed at the next pause, so that readings stay quick
_SETTLE_PAUSE = _frames(0.25)  # shorter gaps may be inside a word
_LONGEST_STRETCH, _CUT_WITHIN = _frames(14.0), _frames(4.0)  # with no pause, it is cut where it is quietest
_LONGEST_TURN = 16_000  # characters, about 17 minutes; more becomes the next turn

# Seconds of silence that end a turn, by how its words end; and if it also sounds finished.
_WAITS = {"wordless": 0.3, "question": 0.85, "statement": 1.15, "open": 1.6, "unfinished": 2.5}
_SHORT_WAITS = {"question": 0.65, "statement": 0.75, "open": 0.85}
_JUDGE_SOUND = _frames(0.3)  # of silence, at which the sound is judged; sooner, it is judged worse
_SOUNDS_FINISHED, _SOUNDS_UNFINISHED = 0.8, 0.025  # probabilities of being finished
_RECENT = _frames(8.0)  # of the turn, that this is judged from


Judge = Callable[[Samples], float]  # gives a probability


class Reader(Protocol):
    def read(self, audio: Samples, in_doubt: bool, rough: bool) -> str: ...


class Hearing:
    def __init__(
        self, vad: Judge, reader: Reader, clock: Clock, post: Post, finished: Judge | None = None
    ) -> None:
        """`finished` says how surely a turn sounds over. Without it, the words alone decide."""
        self._finished = finished
        self.held = False  # push-to-talk: while the key is down, no silence ends the turn
        self.closely = False  # partial readings come twice as often
        self._vad, self._reader, self._clock, self._post = vad, reader, clock, post
        self._lead_in: deque[Samples] = deque(maxlen=_LEAD_IN + _ONSET)
        self._voice_run = 0
        self._reset()

    def _reset(self) -> None:
        self.in_turn = False
        self._voiced = False
        self._clear = 0  # frames that were clearly a voice
        self._ending, self._sounds_finished = "", False
        self._recent: deque[Samples] = deque(maxlen=_RECENT)
        self._at_last_pause: list[str] = []
        self._silence = 0  # frames since the last voice
        self._settled = ""  # the words of stretches whose audio has been let go
        self._stretch: list[Samples] = []
        self._words = ""  # the stretch's latest reading
        self._next_partial = _FIRST_PARTIAL

    def hear(self, frame: Samples, behind: bool = False) -> None:
        """`behind` says that more audio is already waiting, so a partial reading would be stale."""
        probability = self._vad(frame)
        self._voice_run = self._voice_run + 1 if probability >= _VOICE_ON else 0
        self._clear = (self._clear if self.in_turn or self._voice_run else 0) + (probability >= _CLEAR)
        (self._stretch if self._stretch else self._lead_in).append(frame)
        if self.in_turn:
            self._recent.append(frame)
        if not self._voiced and self._voice_run >= _ONSET:
            self._begin()
        elif self._voiced:
            self._silence = 0 if probability >= _VOICE_OFF else self._silence + 1
            self._next_partial -= 1
            if self._silence >= _PAUSE:
                self._pause()
            elif len(self._stretch) >= _LONGEST_STRETCH:
                self._cut()
            elif self._next_partial <= 0 and not self._silence and not behind:
                text = self._read(rough=True)
                self._post(Partial(self._clock(), text))
        elif self.in_turn:
            self._silence += 1
            self._wait()

    def close(self) -> None:
        """Ends the turn now, with whatever has been said."""
        if not self.in_turn:
            return
        text = self._read() if self._voiced else self._text()
        self._reset()
        self._voice_run = 0
        self._post(Turn(self._clock(), text, spoken=True) if text else NoWords(self._clock()))

    def _begin(self) -> None:
        if not self.in_turn:
            self._recent += self._lead_in
        self.in_turn, self._voiced, self._silence = True, True, 0
        self._stretch += self._lead_in
        self._lead_in.clear()
        self._post(Speaking(self._clock()))

    def _pause(self) -> None:
        self._voiced = self._sounds_finished = False
        text = self._read()
        self._ending = ending(text) if text else "wordless"
        if text and words(text) == self._at_last_pause:  # a voice that added no word was an "um"
            self._ending = "open" if self._ending == "question" else "unfinished"
        self._at_last_pause = words(text)
        self._post(Paused(self._clock(), text))

    def _wait(self) -> None:
        if self._finished and self._silence == _JUDGE_SOUND and self._ending in _SHORT_WAITS:
            probability = self._finished(np.concatenate(self._recent))
            self._sounds_finished = probability >= _SOUNDS_FINISHED
            self._ending = "unfinished" if probability < _SOUNDS_UNFINISHED else self._ending
        if self._voice_run:  # perhaps the next word
            return
        if self._silence >= _SETTLE_PAUSE and len(self._stretch) >= _SETTLE:
            self._settle([])
        waits = _SHORT_WAITS if self._sounds_finished else _WAITS
        if not self.held and self._silence >= _frames(waits[self._ending]):
            self.close()

    def _cut(self) -> None:
        power = [float(frame @ frame) for frame in self._stretch[-_CUT_WITHIN:]]
        loudness = np.convolve(power, np.ones(3), "valid")
        at = len(self._stretch) - _CUT_WITHIN + int(loudness.argmin()) + 1
        self._stretch, rest = self._stretch[:at], self._stretch[at:]
        self._read()
        self._settle(rest)

    def _settle(self, rest: list[Samples]) -> None:
        self._settled, self._words, self._stretch = self._text(), "", rest
        if len(self._settled) >= _LONGEST_TURN:
            self._post(Turn(self._clock(), self._settled, spoken=True))
            self._post(Speaking(self._clock()))
            self._settled = ""

    def _read(self, rough: bool = False) -> str:
        self._words = self._reader.read(np.concatenate(self._stretch), self._clear < _CLEAR_FRAMES, rough)
        self._next_partial = _CLOSE_PARTIAL if self.closely else _NEXT_PARTIAL
        return self._text()

    def _text(self) -> str:
        text = f"{self._settled} {self._words}".strip()
        return text if has_words(text) else ""
