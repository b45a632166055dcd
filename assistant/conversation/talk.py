"""The companion's side of the talk: one line at a time, from asking the model to the last word heard."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from assistant.conversation import notes
from assistant.conversation.display import Display
from assistant.conversation.floor import Floor
from assistant.conversation.prompt import Prompt, rewriting
from assistant.conversation.utterance import Utterance
from assistant.initiative import checks, tact, urges
from assistant.initiative.mind import Mind
from assistant.initiative.threshold import COMPANY, Verdict
from assistant.initiative.urges import Urge
from assistant.messages import Finished, Played, Voiced, Wrote
from assistant.models.request import Request
from assistant.text.wording import sentences, stems
from assistant.work.steps import Result

_RETRIES = (1.0, 2.0, 4.0, 8.0, 15.0)  # seconds before asking a failing model again; the last repeats
_STALE = 600.0  # seconds after which an answer to an unanswered turn would come out of nowhere
_NO_ANSWER = "Sorry, I couldn't put an answer into words. Could you ask me again?"
_REMARK_SENTENCES = 2  # nobody asked for more
_GIST = 6  # words, or half of a shorter line, from which a line that was cut off has been told
_CLOSING_WORDS = 4  # of a question, such as "shall I go ahead", that an answer may come over
_MOST_CHARACTERS = 12_000  # of a private call's reply that are kept, whatever the runner sends


class Workers(Protocol):
    """The slow parts. Their results come back through the queue, marked with the utterance's number."""

    def write(self, number: int, request: Request) -> None: ...

    def speak(self, number: int, text: str, pace: float = 1.0) -> None: ...

    def use(self, work: int, tool: Callable[[], Result], quick: bool) -> None: ...

    def cancel(self, number: int) -> None:
        """Abandons all work for this number and older ones."""


@dataclass
class Owed:
    """The answer that a turn still has coming."""

    since: float
    line: str = ""  # said as it is, first
    more: bool = True  # the model is to answer
    outside: bool = False  # the line rests on outside content
    vital: bool = False  # the line is owed until it has been heard whole
    insisted: bool = False
    reads: str = ""  # how the model is to read the turn for requests, as `Prompt.reply` takes it
    question: str = ""  # the part of the turn that is left for the model
    hint: str = ""  # a note to the model on how to answer it
    asks: str = ""  # the part of the line that is an action's question


@dataclass
class _Consultation:
    then: Callable[[str, str | None], None]  # takes the reply, and the error if there was one
    firm: bool  # the user's voice does not stop it
    reply: str = ""


class Talk:
    def __init__(
        self, workers: Workers, display: Display, prompt: Prompt, floor: Floor, mind: Mind, voiced: bool
    ) -> None:
        self.current: Utterance | None = None
        self.draft_of: str | None = None  # the words that the current, unreleased reply answers
        self.owed: Owed | None = None
        self.retry_at = 0.0
        self.on_drop: Callable[[], None] = lambda: None
        self._workers, self._display, self._prompt, self._floor = workers, display, prompt, floor
        self._mind, self._state, self._voiced = mind, mind.state, voiced
        self._number = self._failures = 0
        self._request: Request | None = None  # the current line's, until it has had its one rewrite
        self._verdict: Verdict | None = None  # what the current remark rests on
        self._consultation: _Consultation | None = None
        self._paying: Owed | None = None  # what the current reply answers

    @property
    def owes(self) -> bool:
        return self.owed is not None and self._state.now - self.owed.since < _STALE

    @property
    def failing(self) -> bool:
        """Whether the model's last call failed."""
        return self._failures > 0

    @property
    def consulting(self) -> bool:
        return self._consultation is not None

    @property
    def cutting_in(self) -> bool:
        return bool(self.current and self.current.firm)

    @property
    def urge(self) -> Urge | None:
        """What the current line is spoken for, if it is unprompted."""
        return self._verdict.urge if self._verdict else None

    @property
    def firm(self) -> bool:
        """A line that cuts in is not stopped by the speech it interrupts, nor is a call about that speech."""
        return self.cutting_in or bool(self._consultation and self._consultation.firm)

    def yields_to(self, urge: Urge) -> bool:
        """Whether the current line makes way for a reminder."""
        if not urge.insistent or (self.urge and self.urge.insistent) or (self.owed and self.owed.vital):
            return False
        return urge.overdue or not (self.current and self.current.announced)

    # Starting a line

    def ask(self, request: Request) -> int:
        """There is one call to the model at a time, and the newest takes over."""
        self.drop()
        self._number += 1
        self._workers.write(self._number, request)
        return self._number

    def consult(self, request: Request, then: Callable[[str, str | None], None], firm: bool = False) -> None:
        """A call whose reply is not for the user."""
        self.ask(request)
        self._consultation = _Consultation(then, firm)

    def draft(self, text: str) -> None:
        self._start("reply", self._prompt.draft(text))
        self.draft_of, self._paying = text, None

    def release_draft(self) -> None:
        assert self.current
        self.current.released, self.draft_of, self._paying = True, None, self.owed

    def answer(self) -> None:
        assert self.owed
        owed = self._paying = self.owed
        request = None
        if owed.more:
            request = self._prompt.reply(owed.reads, owed.insisted, owed.line, owed.question, owed.hint)
        current = self._start("reply", request, owed.line)
        current.released, current.grounds = True, {"outside": True} if owed.outside else {}

    def remark(self, verdict: Verdict) -> None:
        urge = verdict.urge
        because = verdict.because()
        self._mind.life.begin(
            urge.reason, urge.percepts[0], urge.moment, score=because["score"], threshold=because["threshold"]
        )
        if urge.cue:
            self._start(urge.reason, self._prompt.remark(urge.cue, urge.opening), verdict=verdict)
        else:
            wording = [limit for limit in self._mind.limits if limit.kind == "questions" and not urge.done]
            current = self._start(urge.reason, None, checks.mended(urge.line, wording) or urge.line, verdict)
            current.firm = self._state.talking
            self._release(current, verdict)

    def think(self, request: Request) -> None:
        self._start("thought", request)

    def _start(
        self, reason: str, request: Request | None, line: str = "", verdict: Verdict | None = None
    ) -> Utterance:
        if request:
            self.ask(request)
        else:
            self.drop()
            self._number += 1
        pace = self._mind.mood.effects.pace * self._mind.preferences.pace
        speak = partial(self._workers.speak, self._number, pace=pace) if self._voiced else None
        self.current = current = Utterance(
            self._number, reason, self._display.emit, speak, self._prompt.language
        )
        self._request, self._verdict = request, verdict
        current.unchecked = bool(request and self._mind.limits)
        current.wary = bool(request and request.deed_bias < 0)
        current.begin_with(line)
        if not request:
            current.finish(self._state.now)
        return current

    # Seeing it through

    def progress(self, message: Wrote | Finished | Voiced | Played) -> bool:
        """Says whether the message was about something of its own."""
        current, now = self.current, self._state.now
        if message.utterance != self._number or not (current or self._consultation):
            return False
        match message, current, self._consultation:
            case Wrote(text=text), None, _Consultation() as call:
                call.reply = (call.reply + text)[:_MOST_CHARACTERS]
            case Finished(error=error) as message, None, _Consultation() as call:
                self._consultation = None
                if error:
                    self._failed(message)
                call.then(call.reply, error)
            case Wrote(text=text), Utterance(writing=True) as line, _:
                line.write(text, now)
                if line.overlong or (
                    line.unchecked and self._request and checks.broken(line.worded, self._mind.limits)
                ):
                    self._written(line, Finished(now, line.number))
            case Finished() as finished, Utterance(writing=True) as line, _:
                self._written(line, finished)
            case Voiced() as audio, Utterance() as line, _:
                line.voiced(audio)
                if audio.error:
                    self._display.show("error", audio.error)
            case Played(seconds=seconds), Utterance() as line, _:
                line.playback.report(seconds, now)
        return True

    def advance(self) -> None:
        if current := self.current:
            current.advance(self._state.now)
            if current.released or current.reason != "reply":
                self._share_thoughts(current)
            if current.over(self._state.now):
                self._delivered(current, current.text)
                self.drop()

    def cut(self, dismissed: bool = False) -> None:
        """The user takes the floor. History keeps only what they heard."""
        current = self.current
        if current and current.released:
            heard = current.heard(self._state.now)
            if current.announced:
                self._display.send("cut", utterance=current.number, text=heard)
                self._mind.mood.move(0.1, confidence=0.2, arousal=0.2)
            if heard or dismissed:
                self._delivered(current, heard, dismissed)
        self.drop()

    def drop(self) -> None:
        self._workers.cancel(self._number)
        self.current = self.draft_of = self._consultation = self._verdict = None
        self.on_drop()
        self._display.end_thought()

    def _written(self, current: Utterance, finished: Finished) -> None:
        current.finish(self._state.now, broken=finished.error is not None)
        if finished.error:
            self._failed(finished)
            if self.owed and current.text and not current.worded:  # the rest is asked for again
                self.owed = replace(self.owed, line="")
            if not (current.released and current.text):
                self.drop()
                return
        else:
            self._failures = 0
        if current.unchecked and not self._check(current, may_rewrite=not finished.error):
            return
        if current.reason != "reply":
            self._weigh(current)
        elif self._is_an_answer(current):
            return
        elif current.released and self.owed and self.owed.insisted:
            current.add([checks.mended(_NO_ANSWER, self._mind.limits)])
        else:  # a question always gets a spoken answer, and a thought is never that
            self._share_thoughts(current)
            self.drop()
            if current.released and self.owed:
                self.owed.insisted = True
                self.answer()

    def _is_an_answer(self, reply: Utterance) -> bool:
        """Calls count while the turn is being read, and a read-back alone counts once it has been."""
        reading = bool(self.owed and self.owed.reads)
        acts = bool(reply.calls or reply.agreed) and (reading or not reply.released)
        return bool(reply.worded or acts or (reply.text and not reading))

    def _check(self, current: Utterance, may_rewrite: bool) -> bool:
        """Holds a line to the standing limits, and says whether it is still the current one."""
        limits, request = self._mind.limits, self._request
        broken = checks.broken(current.worded, limits)
        if broken and request and may_rewrite and current.reason != "thought":
            orders = " ".join(map(checks.describe, limits))
            self._mind.chooser.hold(current.worded, f"it breaks your limit: {checks.describe(broken[0])}")
            line = self.owed.line if self.owed and current.reason == "reply" else ""
            again = self._start(
                current.reason, rewriting(request, current.worded, orders), line, self._verdict
            )
            again.released, self._request = current.released, None
            return False
        if broken:
            current.reword(
                checks.mended(current.worded, limits) or ("Okay." if current.reason == "reply" else "")
            )
        current.unchecked = False
        return True

    def _failed(self, finished: Finished) -> None:
        if finished.too_long:
            self._prompt.shrink()
        if self._failures or not finished.too_long:
            self._display.show("error", finished.error or "")
        wait = _RETRIES[min(self._failures, len(_RETRIES) - 1)] * (1 if self.owes else 1 + self._failures)
        self._failures, self.retry_at = self._failures + 1, self._state.now + wait

    def _weigh(self, current: Utterance) -> None:
        """An unprompted line is spoken only once it is whole, and only if nothing is against it by then."""
        self._share_thoughts(current)
        mind, state = self._mind, self._state
        state.thought_at = state.now
        urge = self._verdict.urge if self._verdict else urges.offered(state)
        verdict = mind.chooser.verdict(urge, mind.time)
        if len(written := sentences(current.text)) > _REMARK_SENTENCES:
            current.reword(" ".join(written[:_REMARK_SENTENCES]))
        if current.pretended:
            current.reword(current.text.replace(tact.NOT_DONE, ""))
        if urge.subject and not stems(urge.subject) & stems(current.text):
            current.reword(urge.line)
        bar = verdict.bar if "initiative" not in mind.off or verdict.bar == COMPANY else None
        against = bar or (current.text and mind.objection(urge, current.text))
        if current.text and not against:
            current.reason = urge.reason
            self._release(current, self._verdict or replace(verdict, bar=None))
            return
        if current.text:
            mind.chooser.hold(current.text, against or "", verdict)
        if self._verdict and not bar:
            mind.chooser.spend(urge)
        self.drop()

    def _release(self, current: Utterance, verdict: Verdict) -> None:
        self._verdict, current.released = verdict, True
        current.grounds = {"why": verdict.urge.percepts[0], "because": verdict.because()}
        current.grounds |= {"outside": True} if verdict.urge.outside else {}
        if not verdict.urge.done:  # one that has something to settle waits until it has been heard
            self._mind.chooser.spend(verdict.urge)
        self._mind.spoke(verdict.urge, current.text)

    def _delivered(self, utterance: Utterance, text: str, dismissed: bool = False) -> None:
        self._state.talked_at = self._floor.line_ended = self._state.now
        self._floor.last_line, self._mind.stranger = text, False
        urge, owed = self.urge, self.owed
        if text:
            cue = notes.OUTSIDE if "outside" in utterance.grounds else urge.cue if urge else ""
            self._prompt.said(text, cue, utterance.fixed if utterance.reason == "reply" else "")
        self._prompt.unread = not utterance.worded
        told = dismissed or len(text.split()) >= min(_GIST, len(utterance.text.split()) / 2)
        if urge and urge.done and told:
            self._mind.chooser.spend(urge)
            urge.done()
        asks = utterance.reason == "reply" and self._paying and self._paying.asks and not utterance.worded
        self._floor.asked = bool(asks) and len(utterance.text.split()) - len(text.split()) <= _CLOSING_WORDS
        if utterance.reason == "reply":
            self._state.stopped_at = -math.inf  # whatever they say next is a new stretch of talk
            if self._paying is owed and not (owed and owed.vital and text != utterance.text):
                self.owed = None

    def _share_thoughts(self, utterance: Utterance) -> None:
        for thought in self._display.share_thoughts(utterance):
            self._mind.think(thought)
