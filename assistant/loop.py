"""The assistant thread. It takes one message at a time, never waits for anything, and never reads a clock."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Protocol

from assistant.dialogue.floor import Floor, names
from assistant.dialogue.prompt import Prompt, cue
from assistant.dialogue.utterance import Utterance
from assistant.messages import Audience, ByName, Emit, Finished, Panel, Played, Typing, Voiced, Wrote
from assistant.mind import initiative
from assistant.models.request import Request
from perception.percepts import Expression, Message, NoWords, Partial, Paused, Speaking, Tick, Turn

TICK = 0.25  # seconds between silence ticks
_RETRIES = (1.0, 2.0, 4.0, 8.0, 15.0)  # seconds before asking a failing model again; the last repeats
_STALE = 600.0  # seconds after which an answer to an unanswered turn would come out of nowhere
_QUESTION_TAIL = 1.0  # seconds before the end of its question from which "yeah" is the answer
_ECHO_TAIL = 0.5  # seconds for which a room still carries a line that has ended
_RECENT = 12  # earlier remarks, and earlier thoughts, that a new one must not repeat
_NO_ANSWER = "Sorry, I couldn't put an answer into words. Could you ask me again?"


class Workers(Protocol):
    """The slow parts. Their results come back through the queue, marked with the utterance's number."""

    def write(self, number: int, request: Request) -> None: ...

    def speak(self, number: int, text: str) -> None: ...

    def cancel(self, number: int) -> None:
        """Abandons all work for this number and older ones."""


@dataclass(frozen=True)
class Options:
    name: str = "Pipeup"
    language: str = "en"
    context: int = 4096  # tokens
    voiced: bool = True
    drafts: bool = True  # start answering at a pause, before the turn is surely over
    reads_ahead: bool = False  # put words into the runner's cache while the user is still talking
    off: frozenset[str] = frozenset()


class Loop:
    def __init__(
        self, workers: Workers, emit: Emit, wall: Callable[[float], datetime], options: Options
    ) -> None:
        self._workers, self._emit, self._options = workers, emit, options
        self._prompt = Prompt(options.name, options.language, options.context, wall)
        self._floor = Floor(options.name)
        self._state = initiative.Situation()
        self._now = 0.0
        self._number = 0
        self._current: Utterance | None = None
        self._draft_of: str | None = None  # the words that the current, unreleased reply answers
        self._cue = ""  # what prompted the current remark
        self._owed_since: float | None = None  # when a turn that still has no answer was heard
        self._insisted = False
        self._failures = 0
        self._retry_at = 0.0
        self._last_line = ""
        self._remarks: deque[str] = deque(maxlen=_RECENT)
        self._thoughts: deque[str] = deque(maxlen=_RECENT)
        self._shown = {"presence": "idle", "partial": "", "thought": "", "error": ""}

    def handle(self, message: Message) -> None:
        self._now = max(self._now, message.at)
        current = self._current
        match message:
            case Speaking():
                self._voice_began()
            case Partial(text=text) | Paused(text=text):
                self._words_so_far(text, paused=isinstance(message, Paused))
            case NoWords():
                self._voice_ended()
            case Turn(text=text, spoken=spoken):
                self._turn(text, spoken)
            case Typing():
                self._floor.typed_at = self._now
                if current and not current.released and current.reason != "reply":
                    self._drop()
            case Expression(label=label):
                self._state.see(label, self._now)
                self._send("expression", label=label)
            case Audience(present=present):
                self._state.attend(present, self._now)
                if current and current.released and not present:
                    self._cut()
            case Panel(open=is_open):
                self._state.panel = is_open
            case ByName(on=on):
                self._floor.by_name = on
            case Wrote() | Finished() | Voiced() | Played() if (
                current and message.utterance == current.number
            ):
                self._progress(current, message)
        self._advance()
        if isinstance(message, Tick) and not self._current:
            self._silence()
        self._show_presence()

    # The user speaks or types.

    def _voice_began(self) -> None:
        floor, current = self._floor, self._current
        if not floor.talking:
            floor.talking, floor.began, floor.answering = True, self._now, False
            floor.over = None
            self._prompt.notice(self._now, self._state.face)
            if current and current.released:
                floor.over = current.text
                left = current.playback.length - current.playback.position(self._now)
                floor.answering = not current.writing and current.text.endswith("?") and left < _QUESTION_TAIL
            elif self._now - floor.line_ended < _ECHO_TAIL:
                floor.over, floor.answering = self._last_line, True
        if current and current.released:
            current.pause(True, self._now)  # until the words show whether this is an interruption
        else:
            self._drop()
            self._read_ahead(self._shown["partial"])

    def _words_so_far(self, text: str, paused: bool) -> None:
        if not (text and self._floor.meant_for_it(text, whole=paused)):
            if paused and self._current:
                self._current.pause(False, self._now)
            return
        self._cut()
        self._show("partial", text)
        if paused and self._options.drafts:
            self._start("reply", self._prompt.reply(unsure=text))
            self._draft_of = text
        else:
            self._read_ahead(text)

    def _voice_ended(self) -> None:
        self._floor.talking = False
        self._show("partial", "")
        if self._current and self._current.released:
            self._current.pause(False, self._now)
        else:
            self._drop()

    def _turn(self, text: str, spoken: bool) -> None:
        floor = self._floor
        if spoken and not floor.meant_for_it(text):
            self._voice_ended()
            return
        draft = self._current if spoken and self._draft_of == text else None
        if not draft:
            self._cut()
        if not floor.talking:
            self._prompt.notice(self._now, self._state.face)
        if spoken:
            floor.talking, floor.over, self._shown["partial"] = False, None, ""
            floor.unnamed = 0 if names(text, floor.name) else floor.unnamed + 1
        floor.typed_at = -math.inf
        self._send("heard", text=text)
        self._prompt.heard(text)
        self._state.hear(self._now)
        self._owed_since, self._insisted, self._shown["error"] = self._now, False, ""
        if draft:
            draft.released, self._draft_of = True, None
        else:
            self._answer()

    def _answer(self) -> None:
        self._start("reply", self._prompt.reply(insist=self._insisted)).released = True

    def _read_ahead(self, words: str) -> None:
        if self._options.reads_ahead:
            self._drop()
            self._number += 1
            self._workers.write(self._number, self._prompt.read_ahead(words))

    # Nobody is speaking.

    def _silence(self) -> None:
        state, now = self._state, self._now
        if self._floor.talking or now < self._retry_at:
            return
        if self._owed_since is not None and now - self._owed_since < _STALE:
            if state.audience:
                self._answer()
        elif self._prompt.tidy():
            self._read_ahead("")
        elif self._floor.taken(now):
            return
        elif "initiative" not in self._options.off and (urge := initiative.urge(state, now)):
            self._prompt.notice(now, None)
            self._cue = cue(urge.reason, state.face, first=state.absence == math.inf)
            self._start(urge.reason, self._prompt.remark(self._cue), urge.why)
        elif initiative.time_to_think(state, now, always="initiative" in self._options.off):
            self._prompt.notice(now, state.face)
            self._cue = "[Silence.]"
            self._start("thought", self._prompt.thought(), "it had a thought to share")

    # The companion writes and speaks.

    def _start(self, reason: str, request: Request, why: str = "") -> Utterance:
        self._drop()
        self._number += 1
        speak = partial(self._workers.speak, self._number) if self._options.voiced else None
        self._current = Utterance(self._number, reason, why, self._emit, speak, self._options.language)
        self._workers.write(self._number, request)
        return self._current

    def _progress(self, current: Utterance, message: Wrote | Finished | Voiced | Played) -> None:
        match message:
            case Wrote(text=text) if current.writing:
                current.write(text, self._now)
                if current.overlong:
                    self._written(current, Finished(self._now, current.number))
            case Finished() if current.writing:
                self._written(current, message)
            case Voiced(error=error):
                current.voiced(message)
                if error:
                    self._show("error", error)
            case Played(seconds=seconds):
                current.playback.report(seconds, self._now)

    def _written(self, current: Utterance, finished: Finished) -> None:
        current.finish(self._now, broken=finished.error is not None)
        if finished.error:
            self._failed(finished)
            if not (current.released and current.text):
                self._drop()
            return
        self._failures = 0
        if current.reason != "reply":
            self._weigh(current)
        elif not current.text and current.released and self._insisted:
            current.add([_NO_ANSWER])
        elif not current.text:  # a question always gets a spoken answer, and a thought is never that
            self._share_thoughts(current)
            self._drop()
            if current.released:
                self._insisted = True
                self._answer()

    def _failed(self, finished: Finished) -> None:
        if finished.too_long:
            self._prompt.shrink()
        if self._failures or not finished.too_long:
            self._show("error", finished.error or "")
        patient = self._owed_since is not None and self._now - self._owed_since < _STALE
        wait = _RETRIES[min(self._failures, len(_RETRIES) - 1)] * (1 if patient else 1 + self._failures)
        self._failures, self._retry_at = self._failures + 1, self._now + wait

    def _weigh(self, current: Utterance) -> None:
        """An unprompted line is spoken only once it is whole, and only if nothing is against it."""
        self._share_thoughts(current)
        against = None
        if "initiative" not in self._options.off:
            against = initiative.objection(
                self._state, self._now, current.reason, current.text, self._remarks
            )
        self._state.act(current.reason, self._now)
        if current.text and against:
            self._send("held", text=current.text, why=against)
        if current.text and not against:
            current.released = True
            current.reason = "idle" if current.reason == "thought" else current.reason
        else:
            self._drop()

    def _advance(self) -> None:
        if current := self._current:
            current.advance(self._now)
            if current.released or current.reason != "reply":
                self._share_thoughts(current)
            if current.over(self._now):
                self._delivered(current, current.text)
                self._drop()

    def _cut(self) -> None:
        """The user takes the floor. History keeps only what they heard."""
        current = self._current
        if current and current.released:
            heard = current.heard(self._now)
            if current.announced:
                self._send("cut", utterance=current.number, text=heard)
            if heard:
                self._delivered(current, heard)
        self._drop()

    def _delivered(self, utterance: Utterance, text: str) -> None:
        self._state.talked_at = self._floor.line_ended = self._now
        self._last_line, self._owed_since = text, None
        if utterance.reason == "reply":
            self._prompt.said(text)
        else:
            self._prompt.said(text, self._cue)
            self._remarks.append(text)
            self._state.remark(self._now)

    def _drop(self) -> None:
        self._workers.cancel(self._number)
        self._current = self._draft_of = None
        self._end_thought()

    # What the page is told.

    def _share_thoughts(self, current: Utterance) -> None:
        for thought in current.take_thoughts():
            if any(initiative.repeats(thought, earlier) for earlier in self._thoughts):
                self._end_thought()
            else:
                self._thoughts.append(thought)
                self._shown["thought"] = ""
                self._send("thought", text=thought)
        if new := current.thinking[len(self._shown["thought"]) :]:
            self._shown["thought"] = current.thinking
            self._send("thought_delta", text=new)

    def _end_thought(self) -> None:
        if self._shown["thought"]:
            self._shown["thought"] = ""
            self._send("thought_end")

    def _show_presence(self) -> None:
        current = self._current
        if current and current.begun and not current.playback.paused:
            presence = "speaking"
        else:
            presence = "listening" if self._floor.talking else "thinking" if current else "idle"
        if presence != self._shown["presence"]:
            self._shown["presence"] = presence
            self._send("presence", presence=presence)

    def _show(self, kind: str, text: str) -> None:
        if text != self._shown[kind]:
            self._shown[kind] = text
            self._send(kind, text=text)

    def _send(self, kind: str, **fields: object) -> None:
        self._emit({"type": kind, "at": round(self._now, 3), **fields})
