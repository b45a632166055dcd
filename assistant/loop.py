"""The assistant thread. It takes one message at a time, never waits for anything, and never reads a clock."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from assistant.conversation.answering import Answering
from assistant.conversation.display import Display
from assistant.conversation.floor import Floor
from assistant.conversation.options import Options
from assistant.conversation.prompt import Prompt
from assistant.conversation.talk import Talk, Workers
from assistant.conversation.turns import Turns
from assistant.day.lists import Lists
from assistant.day.reminders import Reminders
from assistant.initiative import steering, threshold, view
from assistant.initiative.mind import Mind
from assistant.initiative.sleep import Sleep
from assistant.initiative.threshold import Verdict
from assistant.lab.index.background import BackgroundExam
from assistant.life.controls import Controls
from assistant.life.life import Life
from assistant.messages import (
    Audience,
    ByName,
    Emit,
    Finished,
    Forgetting,
    Noticed,
    OffRecord,
    Panel,
    Played,
    Relayed,
    Steer,
    Typing,
    Voiced,
    Wrote,
)
from assistant.models.request import Request
from assistant.requests.context import Parts
from assistant.requests.doing import Doer
from assistant.requests.reading import Reader
from assistant.requests.table import Action
from assistant.requests.undoing import Undoing
from assistant.work.jobs import Agenda
from assistant.work.steps import Used
from assistant.work.toolbox import Toolbox
from perception.percepts import Company, Expression, Message, NoWords, Partial, Paused, Speaking, Tick, Turn

__all__ = ["TICK", "Loop", "Options", "Workers"]

TICK = 0.25  # seconds between silence ticks
_BEFORE_WORK = 1.5  # seconds of silence before background work takes the model
_PARKED_FOR = 3  # calls of that work, before the runner would push the conversation out of its cache
_WEIGH_AT_REST = 2.0  # seconds between decisions while nothing is happening


class Loop:
    def __init__(
        self,
        workers: Workers,
        emit: Emit,
        life: Life,
        controls: Controls,
        options: Options,
        toolbox: Toolbox | None = None,
        actions: Sequence[Action] = (),
    ) -> None:
        self._life, self._options = life, options
        self._now = self._weighed_at = 0.0
        self._display = display = Display(life.observe, emit, lambda: self._now)
        self._mind = mind = Mind(life, options.off, display.send)
        self._state = mind.state
        self._agenda = agenda = Agenda(mind, toolbox or Toolbox(), workers.use)
        reminders, lists = Reminders(mind), Lists(mind.commitments)
        mind.sources.insert(0, reminders.urges)
        parts = Parts(mind, reminders, lists, agenda, controls, Undoing(mind), self._switch_by_request)
        self._reader, self._doer = Reader(life.embed, agenda, actions), Doer(parts, workers.use)
        self._prompt = Prompt(options, mind, self._reader, self._doer.what_is_set)
        self._floor = Floor(options.name, options.by_name)
        self._talk = Talk(workers, display, self._prompt, self._floor, mind, options.voiced)
        idle = math.inf if "sleep" in options.off else options.idle
        self._sleep = Sleep(life, display.send, self._talk.ask, self._revise, idle, options.rest)
        self._talk.on_drop = self._sleep.interrupt
        self._answering = Answering(
            self._talk, self._prompt, self._floor, mind, self._reader, self._doer, agenda
        )
        self._exam = BackgroundExam(life, workers.use)
        self._turns = Turns(
            self._talk,
            self._answering,
            mind,
            self._prompt,
            self._floor,
            display,
            self._stir,
            options.drafts,
            options.reads_ahead,
        )
        agenda.reply = self._answering.add_line
        if options.initiative is not None:
            mind.preferences.initiative = options.initiative
        if options.quiet_hours is not None:
            mind.preferences.quiet_hours = options.quiet_hours.replace(" ", "")
        talk = life.recent_talk()
        self._prompt.restore(talk)
        mind.stranger = not talk
        self._started, self._work_calls = False, 0

    def warm_up(self) -> Request:
        """What the runner can read before anyone arrives."""
        return self._prompt.warm_up()

    def view(self) -> dict[str, object]:
        """The mind, for the inspection page."""
        return view.whole(self._mind) | {
            "vitality": self._sleep.vitality,
            "examination": self._exam.shown(),
        }

    def handle(self, message: Message) -> None:
        self._now = max(self._now, message.at)
        self._mind.pass_time(self._now)
        self._sleep.pass_time(self._now)
        if not self._started:  # only now does it know the time
            self._started = True
            self._mind.drives.sate("rest", self._now)
            self._agenda.take_up()
        talk, talked_at = self._talk, self._state.talked_at
        self._take(message)
        self._answering.follow()
        self._interject()
        talk.advance()
        if self._state.talked_at != talked_at:
            self._sleep.stir("it spoke")
        if isinstance(message, Tick | Turn | Finished | Used) and self._floor_is_free:
            self._follow_through()
        if isinstance(message, Tick) and self._floor_is_free:
            self._silence()
        talk.advance()
        self._show()

    def _take(self, message: Message) -> None:
        mind, state, talk, current = self._mind, self._state, self._talk, self._talk.current
        match message:
            case Tick():
                if (slept := self._life.clock_jump(self._now)) > 0:
                    state.reappear(slept)
                    self._stir("the computer woke")
                mind.tick()
                self._agenda.tick()
            case Speaking():
                self._turns.voice_began()
            case Partial(text=text) | Paused(text=text):
                self._turns.words_so_far(text, paused=isinstance(message, Paused))
            case NoWords():
                self._turns.voice_ended()
            case Turn(text=text, spoken=spoken):
                self._turns.take(text, spoken)
            case Typing():
                state.typed_at = self._now
                self._stir("you began to type")
                if (current and not current.released and current.reason != "reply") or talk.consulting:
                    talk.drop()
            case Expression(label=label):
                self._display.send("expression", label=label)
                mind.see(label)
                if label not in (None, "away"):
                    self._stir("your face changed")
            case Company(present=present):
                self._life.witness("perception", "company", {"present": present})
                state.company = present
                if present and talk.urge and talk.urge.personal and not talk.urge.insistent:
                    talk.cut()
            case Noticed():
                mind.notice(message)
            case Relayed():
                self._stir("another program used the model")
            case Audience(present=present):
                state.attend(present)
                if present:
                    self._stir("you arrived")
                elif current and current.released:
                    talk.cut()
            case Panel(open=is_open):
                state.panel = is_open
                if is_open:
                    self._stir("you opened the thoughts")
            case Steer(name="examine", value=on):
                if on:
                    self._exam.begin()
                else:
                    self._exam.stop()
            case Steer(name=name):
                if name == "not_now" and current and current.reason != "reply":
                    talk.cut(dismissed=True)
                self._answering.add(self._doer.steer(message, self._reader.table))
                steering.steer(mind, message)
                self._agenda.steer(message)
            case Used():
                self._agenda.work.used(message)
                self._exam.used(message)
                self._answering.add(self._doer.used(message))
            case ByName(on=on):
                self._floor.by_name = on
            case OffRecord(on=on) if on != self._life.off_record:
                self._switch_record(on)
            case Forgetting(done=done):
                self._forget(done)
            case Wrote() | Finished() | Voiced() | Played():
                if not talk.progress(message) and isinstance(message, Wrote | Finished):
                    self._sleep.progress(message)

    # The record and forgetting

    def _switch_by_request(self, off: bool) -> None:
        if off != self._life.off_record:
            self._switch_record(off)
            self._display.send("record", off=off)

    def _switch_record(self, off: bool) -> None:
        self._talk.cut()
        self._exam.stop("It stopped for going off the record. Ask again afterwards.")
        self._life.off_record = False
        self._life.witness("world", "off the record", {"on": off})
        self._life.off_record = off
        if not off:  # or it could repeat on the record what it was told off it
            self._forget(done=True)

    def _forget(self, done: bool) -> None:
        """What is in mind goes before the files are rewritten, and what is left of it comes back after."""
        self._talk.cut()
        self._mind.clear()
        self._agenda.clear()
        self._answering.clear()
        self._exam.stop("It stopped so that something could be forgotten. Ask again.")
        self._display.thoughts.clear()
        self._floor.last_line, self._talk.owed = "", None
        if done:
            self._prompt.restore(self._life.recent_talk())
            self._mind.commitments.load()
            self._agenda.take_up()
            self._display.forget("agenda")
        else:
            self._prompt.clear()
            self._mind.commitments.all.clear()

    # Speaking and thinking unprompted

    def _interject(self) -> None:
        """Some urges do not wait for a silence, and a long turn may raise a question for the model."""
        talk, current = self._talk, self._talk.current
        verdict = self._mind.choose(cutting_in=True)
        if current and current.released:
            if not (verdict and talk.yields_to(verdict.urge)):
                return
            talk.cut()
        if verdict:
            self._remark(verdict)
        elif not (current or talk.consulting) and (question := self._mind.question()):
            talk.consult(*question, firm=True)

    def _remark(self, verdict: Verdict) -> None:
        self._stir(_woken_by(verdict))
        self._talk.remark(verdict)

    @property
    def _floor_is_free(self) -> bool:
        return not (self._talk.current or self._state.talking)

    def _follow_through(self) -> None:
        """What the last turn has coming goes before anything else."""
        talk, thinker = self._talk, self._agenda.work.thinker()
        if talk.owes and talk.owed:
            if self._state.audience and (self._now >= talk.retry_at or not talk.owed.more):
                talk.answer()
        elif thinker and thinker[0].kind == "errand" and not (talk.consulting or self._state.typing):
            talk.consult(*thinker[1:])

    def _silence(self) -> None:
        state, talk, sleep, thinker = self._state, self._talk, self._sleep, self._agenda.work.thinker()
        examining = self._exam.request
        if self._life.state == "rest" and not examining and self._now - self._weighed_at < _WEIGH_AT_REST:
            return
        self._weighed_at, model_up = self._now, self._now >= talk.retry_at
        verdict = None if self._agenda.answering else self._mind.choose()
        if verdict and (verdict.urge.asked_at is not None or (thinker and model_up)):
            self._remark(verdict)  # what was asked for waits neither for the model nor for a rest
            return
        if talk.owes or talk.consulting or self._agenda.answering:
            return
        if self._prompt.unread and self._options.reads_ahead and model_up:
            talk.consult(self._prompt.read_ahead(), lambda reply, error: None)
            return
        if thinker:
            if model_up and not state.typing and state.silence >= _BEFORE_WORK:
                self._stir("it has work to do")
                self._work(*thinker[1:])
            return
        due = _woken_by(verdict) if verdict and model_up else None
        occupied = sleep.occupies(state.panel, due, self._prompt.crowded)
        if not model_up or state.typing:
            return
        if examining and (
            self._life.state == "rest" or not (occupied or verdict)
        ):  # it does not wake for this
            if state.silence >= _BEFORE_WORK:
                self._work(examining, partial(self._exam.take, examining))
            return
        if occupied:
            return
        baseline = "initiative" in self._options.off
        if self._prompt.tidy():
            self._turns.read_ahead("")
        elif verdict:
            talk.remark(verdict)
        elif threshold.time_to_think(state, always=baseline) and sleep.can_think():
            self._life.begin("thought", "it was quiet")
            sleep.thinks()
            self._prompt.notice()
            talk.think(self._prompt.anything() if baseline else self._prompt.thought())

    def _work(self, request: Request, then: Callable[[str, str | None], None]) -> None:
        self._work_calls += 1
        self._prompt.unread = self._work_calls % _PARKED_FOR == 0
        self._talk.consult(request, then)

    def _stir(self, why: str, news: bool = False) -> None:
        if self._life.state == "dream":
            self._talk.drop()
        self._sleep.stir(why, news)

    def _revise(self) -> Request | None:
        return self._prompt.read_ahead() if self._prompt.revise() and self._options.reads_ahead else None

    def _show(self) -> None:
        display, current = self._display, self._talk.current
        if current and current.begun and not current.playback.paused:
            display.show("presence", "speaking")
        else:
            display.show(
                "presence",
                "listening"
                if self._state.talking
                else "thinking"
                if current or self._agenda.answering or self._doer.busy
                else "idle",
            )
        display.update("manner", view.preferences(self._mind))
        display.update("agenda", self._doer.shown())
        display.update("attend", {"closely": bool(self._mind.rules.conditions("says"))})
        while self._life.problems:
            display.show("error", self._life.problems.popleft())


def _woken_by(verdict: Verdict) -> str:
    """A change of state is recorded even off the record, so this holds none of the user's words."""
    return f"it had an urge ({verdict.urge.reason.replace('_', '-')})"
