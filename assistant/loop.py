"""The assistant thread. It takes one message at a time, never waits for anything, and never reads a clock."""

import math
from collections import deque
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from assistant.dialogue.display import Display
from assistant.dialogue.floor import Floor, names
from assistant.dialogue.notes import cue
from assistant.dialogue.prompt import Prompt
from assistant.dialogue.utterance import Utterance
from assistant.life import Life
from assistant.messages import (
    Audience,
    ByName,
    Emit,
    Finished,
    Forgetting,
    OffRecord,
    Panel,
    Played,
    Typing,
    Voiced,
    Wrote,
)
from assistant.mind import initiative
from assistant.mind.sleep import Sleep
from assistant.models.request import Request
from perception.percepts import Expression, Message, NoWords, Partial, Paused, Speaking, Tick, Turn

TICK = 0.25  # seconds between silence ticks
_RETRIES = (1.0, 2.0, 4.0, 8.0, 15.0)  # seconds before asking a failing model again; the last repeats
_STALE = 600.0  # seconds after which an answer to an unanswered turn would come out of nowhere
_QUESTION_TAIL = 1.0  # seconds before the end of its question from which "yeah" is the answer
_ECHO_TAIL = 0.5  # seconds for which a room still carries a line that has ended
_RECENT = 12  # earlier remarks that a new one must not repeat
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
    idle: float = 300.0  # seconds in which nothing is said or changes before it sleeps
    rest: float = 120.0  # seconds that it then rests, at least, unless woken
    identified: bool = False
    by_name: bool = False
    off: frozenset[str] = frozenset()


class Loop:
    def __init__(self, workers: Workers, emit: Emit, life: Life, options: Options) -> None:
        self._workers, self._life, self._options = workers, life, options
        self._display = Display(life.observe, emit, lambda: self._now)
        self._prompt = Prompt(options.name, options.language, options.context, life)
        idle = math.inf if "sleep" in options.off else options.idle
        self._sleep = Sleep(life, self._display.send, self._ask, self._revise, idle, options.rest)
        self._floor = Floor(options.name, options.by_name)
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
        talk = life.recent_talk()
        self._prompt.restore(talk)
        self._stranger = not talk

    def warm_up(self) -> Request:
        """What the runner can read before anyone arrives."""
        return self._prompt.warm_up()

    def handle(self, message: Message) -> None:
        self._now = max(self._now, message.at)
        self._sleep.pass_time(self._now)
        current = self._current
        match message:
            case Tick() if (slept := self._life.clock_jump(self._now)) > 0:
                self._state.reappear(slept, self._now)
                self._stir("the computer woke")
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
                self._stir("you began to type")
                if current and not current.released and current.reason != "reply":
                    self._drop()
            case Expression(label=label):
                self._display.send("expression", label=label)
                self._state.see(label, self._now)
                if label not in (None, "away"):
                    self._stir("your face changed")
            case Audience(present=present):
                self._state.attend(present, self._now)
                if present:
                    self._stir("you arrived")
                elif current and current.released:
                    self._cut()
            case Panel(open=is_open):
                self._state.panel = is_open
                if is_open:
                    self._stir("you opened the thoughts")
            case ByName(on=on):
                self._floor.by_name = on
            case OffRecord(on=on) if on != self._life.off_record:
                self._switch_record(on)
            case Forgetting(done=done):
                self._forget(done)
            case Wrote() | Finished() | Voiced() | Played() if (
                current and message.utterance == current.number
            ):
                self._progress(current, message)
            case Wrote() | Finished():
                self._sleep.progress(message)
        self._advance()
        if isinstance(message, Tick) and not self._current:
            self._silence()
        self._display.show("presence", self._presence())
        while self._life.problems:
            self._display.show("error", self._life.problems.popleft())

    # The user speaks or types.

    def _voice_began(self) -> None:
        floor, current = self._floor, self._current
        if not floor.talking:
            floor.talking, floor.began, floor.answering = True, self._now, False
            floor.over = None
            self._prompt.notice(self._state.face)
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
            self._read_ahead(self._display.showing["partial"])

    def _words_so_far(self, text: str, paused: bool) -> None:
        if not (text and self._floor.meant_for_it(text, whole=paused)):
            if paused and self._current:
                self._current.pause(False, self._now)
            return
        self._stir("you spoke")
        self._cut()
        self._display.show("partial", text)
        if paused and self._options.drafts:
            self._start("reply", self._prompt.draft(text))
            self._draft_of = text
        else:
            self._read_ahead(text)

    def _voice_ended(self) -> None:
        self._floor.talking = False
        self._display.show("partial", "")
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
            self._prompt.notice(self._state.face)
        if spoken:
            floor.talking, floor.over, self._display.showing["partial"] = False, None, ""
            floor.unnamed = 0 if names(text, floor.name) else floor.unnamed + 1
        floor.typed_at = -math.inf
        self._stir("you spoke", news=True)
        time, stored = self._life.wall(), self._life.heard(text, spoken)
        self._display.send("heard", text=text, **({} if stored else {"stored": False}))
        self._prompt.heard(text, time)
        self._state.hear(self._now)
        self._owed_since, self._insisted, self._display.showing["error"] = self._now, False, ""
        if draft:
            draft.released, self._draft_of = True, None
        else:
            self._answer()

    def _answer(self) -> None:
        self._start("reply", self._prompt.reply(insist=self._insisted)).released = True

    def _read_ahead(self, words: str) -> None:
        if self._options.reads_ahead:
            self._ask(self._prompt.read_ahead(words))

    def _switch_record(self, off: bool) -> None:
        self._cut()
        self._life.off_record = False
        self._life.witness("world", "off the record", {"on": off})
        self._life.off_record = off
        if not off:  # or it could repeat on the record what it was told off it
            self._forget(done=True)

    def _forget(self, done: bool) -> None:
        """What is in mind goes before the files are rewritten, and what is left of it comes back after."""
        self._cut()
        self._remarks.clear()
        self._display.thoughts.clear()
        self._last_line, self._owed_since = "", None
        if done:
            self._prompt.restore(self._life.recent_talk())
        else:
            self._prompt.clear()

    # Nobody is speaking.

    def _silence(self) -> None:
        state, now = self._state, self._now
        if self._floor.talking:
            return
        if self._owed_since is not None and now - self._owed_since < _STALE:
            if state.audience and now >= self._retry_at:
                self._answer()
            return
        free = now >= self._retry_at and not self._floor.taken(now)
        baseline = "initiative" in self._options.off
        urge = initiative.urge(state, now) if free and not baseline else None
        if self._sleep.occupies(state.panel, urge.why if urge else None, self._prompt.crowded) or not free:
            return
        if self._prompt.tidy():
            self._read_ahead("")
        elif urge:
            self._life.begin(urge.reason, urge.why)
            self._prompt.notice(None)
            self._cue = cue(urge.reason, state.face, first=self._stranger)
            self._start(urge.reason, self._prompt.remark(self._cue), urge.why)
        elif initiative.time_to_think(state, now, always=baseline) and self._sleep.can_think():
            self._life.begin("thought", "it was quiet")
            self._sleep.thinks()
            self._prompt.notice(state.face)
            self._cue = "[Silence.]"
            self._start("thought", self._prompt.thought(), "it had a thought to share")

    def _stir(self, why: str, news: bool = False) -> None:
        if self._life.state == "dream":
            self._drop()
        self._sleep.stir(why, news)

    def _revise(self) -> Request | None:
        return self._prompt.read_ahead() if self._prompt.revise() and self._options.reads_ahead else None

    # The companion writes and speaks.

    def _start(self, reason: str, request: Request, why: str = "") -> Utterance:
        number = self._ask(request)
        speak = partial(self._workers.speak, number) if self._options.voiced else None
        self._current = Utterance(number, reason, why, self._display.emit, speak, self._options.language)
        return self._current

    def _ask(self, request: Request) -> int:
        """There is one call to the model at a time, and the newest takes over."""
        self._drop()
        self._number += 1
        self._workers.write(self._number, request)
        return self._number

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
                    self._display.show("error", error)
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
            self._display.share_thoughts(current)
            self._drop()
            if current.released:
                self._insisted = True
                self._answer()

    def _failed(self, finished: Finished) -> None:
        if finished.too_long:
            self._prompt.shrink()
        if self._failures or not finished.too_long:
            self._display.show("error", finished.error or "")
        patient = self._owed_since is not None and self._now - self._owed_since < _STALE
        wait = _RETRIES[min(self._failures, len(_RETRIES) - 1)] * (1 if patient else 1 + self._failures)
        self._failures, self._retry_at = self._failures + 1, self._now + wait

    def _weigh(self, current: Utterance) -> None:
        """An unprompted line is spoken only once it is whole, and only if nothing is against it."""
        self._display.share_thoughts(current)
        against = None
        if "initiative" not in self._options.off:
            against = initiative.objection(
                self._state, self._now, current.reason, current.text, self._remarks
            )
        self._state.act(current.reason, self._now)
        if current.text and against:
            self._display.send("held", text=current.text, why=against)
        if current.text and not against:
            current.released = True
            current.reason = "idle" if current.reason == "thought" else current.reason
        else:
            self._drop()

    def _advance(self) -> None:
        if current := self._current:
            current.advance(self._now)
            if current.released or current.reason != "reply":
                self._display.share_thoughts(current)
            if current.over(self._now):
                self._delivered(current, current.text)
                self._drop()

    def _cut(self) -> None:
        """The user takes the floor. History keeps only what they heard."""
        current = self._current
        if current and current.released:
            heard = current.heard(self._now)
            if current.announced:
                self._display.send("cut", utterance=current.number, text=heard)
            if heard:
                self._delivered(current, heard)
        self._drop()

    def _delivered(self, utterance: Utterance, text: str) -> None:
        self._state.talked_at = self._floor.line_ended = self._now
        self._last_line, self._owed_since, self._stranger = text, None, False
        self._sleep.stir("it spoke")
        if utterance.reason == "reply":
            self._prompt.said(text)
        else:
            self._prompt.said(text, self._cue)
            self._remarks.append(text)
            self._state.remark(self._now)

    def _drop(self) -> None:
        self._workers.cancel(self._number)
        self._current = self._draft_of = None
        self._sleep.interrupt()
        self._display.end_thought()

    def _presence(self) -> str:
        current = self._current
        if current and current.begun and not current.playback.paused:
            return "speaking"
        return "listening" if self._floor.talking else "thinking" if current else "idle"
