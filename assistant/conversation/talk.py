"""The companion's side of the talk: one line at a time, from asking the model to the last word heard."""

import math
from dataclasses import replace
from functools import partial
from itertools import count

from assistant.conversation import notes, prompt
from assistant.conversation.addressing import Addressing
from assistant.conversation.briefing import Briefing
from assistant.conversation.display import Display
from assistant.conversation.floor import Floor, Move, State
from assistant.conversation.owed import Owed, shown
from assistant.conversation.remarks import vetted
from assistant.conversation.utterance import Utterance
from assistant.conversation.workers import Workers
from assistant.initiative import checks, musing
from assistant.initiative.mind import Mind
from assistant.initiative.musing import Source
from assistant.initiative.threshold import Verdict
from assistant.initiative.urges import Urge
from assistant.messages import Played, Voiced
from assistant.models.queue import ModelCall, ModelQueue, Priority, Reply
from assistant.models.request import Request

_STALE = 600.0  # seconds after which an answer to an unanswered turn would come out of nowhere
_NO_ANSWER = "Sorry, I couldn't put an answer into words. Could you ask me again?"
_GIST = 6  # words, or half of a shorter line, from which a line that was cut off has been told
_CLOSING_WORDS = 4  # of a question, such as "shall I go ahead", that an answer may come over


def _may_ask(request: Request, material: prompt.Material) -> bool:
    """Whether agreeing to the turn would be a reason to read it again for a deed."""
    return bool(request.deed_bias) and not (material.by_topics or material.shortlist().chatter)


class Talk:
    def __init__(
        self,
        floor: Floor,
        model: ModelQueue,
        voice: Workers | None,
        display: Display,
        briefing: Briefing,
        addressing: Addressing,
        mind: Mind,
    ) -> None:
        self._floor, self._model, self._voice, self._display = floor, model, voice, display
        self._briefing, self._addressing, self._mind, self._state = briefing, addressing, mind, mind.state
        self._numbers = count(1)
        self.owed: Owed | None = None
        # The rest are about the line that holds the floor.
        self.draft_of: str | None = None  # the words that it answers, while it is a draft
        self._call: ModelCall | None = None
        self._request: Request | None = None  # until it has had its one rewrite
        self._verdict: Verdict | None = None  # what it rests on, if it is a remark
        self._answers: Owed | None = None  # what it answers, if it is a reply
        self._source: Source | None = None  # what it starts from, if it is a thought

    def clear(self) -> None:
        self.cut()
        self.owed = None

    @property
    def owes(self) -> bool:
        return self.owed is not None and self._state.now - self.owed.since < _STALE

    @property
    def urge(self) -> Urge | None:
        """What the line is spoken for, if it is unprompted."""
        return self._verdict.urge if self._verdict else None

    def yields_to(self, urge: Urge) -> bool:
        """Whether the line that is being spoken makes way for a reminder."""
        if (
            not urge.ignores_bars
            or (self.urge and self.urge.ignores_bars)
            or (self.owed and self.owed.must_be_heard)
        ):
            return False
        return urge.overdue or not (self._floor.line and self._floor.line.announced)

    # Starting a line

    def draft(self, text: str) -> None:
        material, leads = self._briefing.material(text), self._briefing.leads(text).waiting
        request = leads[0].request() if leads else prompt.draft(material, self._briefing.with_notes(text))
        line = self._start(Move.DRAFT, "reply", request)
        line.guards_deeds, self.draft_of = _may_ask(request, material), text

    def release_draft(self) -> None:
        assert self._floor.line
        self._floor.give(Move.SPEAK, self._floor.line)
        self.draft_of, self._answers = None, self.owed

    def answer(self) -> None:
        owed = self.owed
        assert owed
        request, guards = None, False
        if owed.more:
            request = prompt.reply(material := self._briefing.material(), owed)
            guards = owed.reads == "either" and _may_ask(request, material)
        line = self._start(Move.SPEAK, "reply", request, owed.line)
        line.guards_deeds = guards
        line.grounds, self._answers = owed.grounds, owed

    def remark(self, verdict: Verdict) -> None:
        urge = verdict.urge
        self._floor.end_line()
        self._mind.begin_remark(verdict)
        if urge.cue and not (urge.pressing and self._model.failing):
            self._briefing.notice(workspace=False)  # the urge brings its own grounds
            self._start(Move.CONSIDER, urge.reason, prompt.remark(self._briefing.material(), urge))
            self._verdict = verdict
        else:
            wording = [limit for limit in self._mind.limits if limit.kind == "questions" and not urge.done]
            move = Move.CUT_IN if self._floor.may(Move.CUT_IN) else Move.SPEAK
            line = self._start(move, urge.reason, None, checks.mended(urge.line, wording) or urge.line)
            self._commit_to(line, verdict)

    def think(self, source: Source) -> None:
        self._start(Move.CONSIDER, "thought", musing.request(source, self._briefing.language))
        self._source = source

    def think_or_speak(self) -> None:
        """The baseline, in which the model chooses."""
        self._briefing.notice()
        self._start(Move.CONSIDER, "thought", prompt.anything(self._briefing.material()))

    def _start(self, move: Move, reason: str, request: Request | None, fixed: str = "") -> Utterance:
        """A line has `fixed` words, or the model's, or the one and then the other."""
        number = next(self._numbers)
        speak = partial(self._voice.speak, number, pace=self._mind.pace) if self._voice else None
        line = Utterance(
            number, reason, self._display.emit, speak, self._briefing.language, partial(self._stop, number)
        )
        self._floor.give(move, line)
        line.begin_with(fixed)
        if request:
            line.unchecked = bool(self._mind.limits)
            priority = Priority.DRAFT if move is Move.DRAFT else Priority.LINE
            then, each = partial(self._written, line), partial(self._wrote, line)
            self._call, self._request = self._model.ask(request, priority, then, each), request
        else:
            line.finish(self._state.now)
        return line

    def _stop(self, number: int) -> None:
        self._model.cancel(self._call)
        if self._voice:
            self._voice.stop_speaking(number)
        self.draft_of = self._call = self._request = self._verdict = self._answers = self._source = None
        self._display.end_thought()

    # While the model writes it

    def _wrote(self, line: Utterance, text: str) -> None:
        line.write(text, self._state.now)
        breaks_limit = line.unchecked and self._request and checks.broken(line.worded, self._mind.limits)
        if line.overlong or breaks_limit:
            self._model.cancel(self._call)
            self._written(line, Reply(line.worded))

    def _written(self, line: Utterance, reply: Reply) -> None:
        line.finish(self._state.now, broken=reply.error is not None)
        if reply.too_long:
            self._briefing.shrink()
        if reply.error:
            if self.owed and line.text and not line.worded:  # the rest is asked for again
                self.owed = replace(self.owed, line="")
            if not (self._floor.spoken_line and line.text):
                self._floor.end_line()
                return
        if line.unchecked and not self._hold_to_limits(line, may_rewrite=not reply.error):
            return
        if line.reason != "reply":
            self._speak_or_hold(line)
        elif not self._is_an_answer(line):
            self._insist(line)

    def _is_an_answer(self, reply: Utterance) -> bool:
        """Calls count while the turn is being read, and a read-back alone counts once it has been."""
        reading = bool(self.owed and self.owed.reads)
        acts = bool(reply.calls or reply.agreed) and (reading or self._floor.state is State.DRAFTING)
        return bool(reply.worded or acts or (reply.text and not reading))

    def _insist(self, line: Utterance) -> None:
        """A turn always gets a spoken answer, and a thought is never that."""
        owed = self.owed if self._floor.spoken_line else None
        if owed and owed.retried:
            line.add([checks.mended(_NO_ANSWER, self._mind.limits)])
            return
        self._share_thoughts(line)
        if owed:
            owed.retried = True
            self.answer()
        else:
            self._floor.end_line()

    def _hold_to_limits(self, line: Utterance, may_rewrite: bool) -> bool:
        """Says whether the line still has the floor, or has given it to a rewrite."""
        limits, request = self._mind.limits, self._request
        broken = checks.broken(line.worded, limits)
        if broken and request and may_rewrite and line.reason != "thought":
            self._mind.hold(line.worded, f"it breaks your limit: {checks.describe(broken[0])}")
            move = Move.SPEAK if self._floor.spoken_line else Move.CONSIDER
            fixed = self.owed.line if self.owed and line.reason == "reply" else ""
            grounds = self._verdict, self._answers
            self._start(move, line.reason, prompt.rewriting(request, line.worded, limits), fixed)
            self._request, (self._verdict, self._answers) = None, grounds
            return False
        if broken:
            line.reword(checks.mended(line.worded, limits) or ("Okay." if line.reason == "reply" else ""))
        line.unchecked = False
        return True

    def _speak_or_hold(self, line: Utterance) -> None:
        self._share_thoughts(line)
        if self._source:  # whatever it adds to a thought is unchecked
            self._floor.end_line()
        elif verdict := vetted(line, self._verdict, self._mind):
            line.reason = verdict.urge.reason
            self._floor.give(Move.SPEAK, line)
            self._commit_to(line, verdict)
        else:
            self._floor.end_line()

    def _commit_to(self, line: Utterance, verdict: Verdict) -> None:
        self._verdict = verdict
        line.grounds = {"why": verdict.urge.percepts[0], "because": verdict.because()}
        line.grounds |= {"outside": True} if verdict.urge.outside else {}
        line.grounds |= {"thought": verdict.urge.key} if verdict.urge.reason == "thought" else {}
        self._mind.spoke(verdict.urge, line.text)

    # Until it has been heard

    def sounded(self, message: Voiced | Played) -> None:
        if not (line := self._floor.line) or message.utterance != line.number:
            return
        if isinstance(message, Played):
            line.playback.report(message.seconds, self._state.now)
            return
        line.voiced(message)
        if message.error:
            self._display.show("error", message.error)

    def advance(self) -> None:
        if line := self._floor.line:
            if self._answers and line.worded and "sources" not in line.grounds:
                line.grounds = line.grounds | shown(self._briefing.drawn_on(line.worded))
            line.advance(self._state.now, aloud=line is self._floor.spoken_line)
            if self._floor.state is not State.DRAFTING:
                self._share_thoughts(line)
            busy = line.writing or self._model.holds(Priority.ERRAND)
            if self._answers and line.announced and not (busy or line.read_ahead):
                line.read_ahead = True
                self._briefing.read_ahead_of(line.text, line.fixed)
            if line.over(self._state.now):
                self._delivered(line, line.text)
                self._floor.end_line()

    def cut(self, dismissed: bool = False) -> None:
        """Ends the line early. History keeps what was heard of it, unless their turn was not over."""
        if line := self._floor.spoken_line:
            heard = line.heard(self._state.now)
            if line.announced:
                self._display.send("cut", utterance=line.number, text=heard)
                self._mind.was_cut_off()
            too_soon = self._answers and not line.fixed and self._addressing.went_on
            if (heard and not too_soon) or dismissed:
                self._delivered(line, heard, dismissed)
        self._floor.end_line()

    def _delivered(self, line: Utterance, heard: str, dismissed: bool = False) -> None:
        urge, owed, is_reply = self.urge, self.owed, line.reason == "reply"
        self._state.talked_at, self._mind.stranger = self._state.now, False
        cue = notes.OUTSIDE if "outside" in line.grounds else urge.cue if urge else ""
        cached = line.read_ahead and heard == line.text and not cue
        self._briefing.said(heard, cue, line.fixed if is_reply else "", cached)
        words, all_words = len(heard.split()), len(line.text.split())
        if urge and urge.done and (dismissed or words >= min(_GIST, all_words / 2)):
            self._mind.settle(urge)
        asks = bool(self._answers and self._answers.asks and not line.worded)
        self._addressing.spoke(heard, self._state.now, asked=asks and all_words - words <= _CLOSING_WORDS)
        if is_reply:
            self._state.stopped_at = -math.inf  # whatever they say next is a new stretch of talk
            if self._answers is owed and not (owed and owed.must_be_heard and heard != line.text):
                self.owed = None

    def _share_thoughts(self, line: Utterance) -> None:
        source, language = self._source, self._briefing.language
        mend = partial(musing.kept, source=source, language=language) if source else str
        for thought in self._display.share_thoughts(line, mend, {"source": source.shown} if source else {}):
            if not (source and source.outside):
                self._mind.think(thought)
