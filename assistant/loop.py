"""The assistant thread. It takes one message at a time, and never reads a clock or waits for a worker.

`Loop.handle` is the whole story, and the methods below it tell each step in turn.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from assistant.conversation import prompt
from assistant.conversation.addressing import Addressing
from assistant.conversation.answering import Answering
from assistant.conversation.briefing import Briefing
from assistant.conversation.display import Display
from assistant.conversation.floor import Floor, State
from assistant.conversation.options import Options
from assistant.conversation.owed import LateAnswers
from assistant.conversation.talk import Talk
from assistant.conversation.turns import Turns
from assistant.conversation.workers import Workers
from assistant.day.day import Day
from assistant.initiative import steering, threshold, view
from assistant.initiative.mind import Mind
from assistant.initiative.reasons import Reasons
from assistant.initiative.sleep import Sleep
from assistant.initiative.threshold import Verdict
from assistant.life.controls import Controls
from assistant.life.forgetting import Forgetter, Store
from assistant.life.life import Life
from assistant.messages import (
    Audience,
    ByName,
    Done,
    Elsewhere,
    Emit,
    Finished,
    Forgetting,
    Noticed,
    OffRecord,
    Panel,
    Played,
    Relayed,
    Steer,
    Touched,
    Typing,
    Voiced,
    Wrote,
)
from assistant.models.queue import ModelQueue, Priority
from assistant.models.request import Request
from assistant.requests.context import Parts
from assistant.requests.doing import Doer
from assistant.requests.reading import Reader
from assistant.requests.table import Action
from assistant.requests.undoing import Undoing
from assistant.work.jobs import Jobs
from assistant.work.toolbox import Toolbox
from perception.percepts import Company, Expression, Message, NoWords, Partial, Paused, Speaking, Tick, Turn

__all__ = ["TICK", "Loop", "Options"]

TICK = 0.25  # seconds between silence ticks
_BEFORE_WORK = 1.5  # seconds of silence before background work may have the model
_WATCHED_FOR = 1800.0  # seconds of silence for which an open thoughts panel keeps it awake
_WEIGH_AT_REST = 2.0  # seconds between decisions while nothing is happening


class Exam(Store, Protocol):
    """The witness index's questions to the model, which the inspection page can ask for."""

    def begin(self) -> None: ...

    def stop(self, why: str = "") -> None: ...

    def shown(self) -> dict[str, object]: ...


class Loop:
    def __init__(
        self,
        workers: Workers,
        emit: Emit,
        life: Life,
        controls: Controls,
        options: Options,
        exam: Callable[[Life, ModelQueue, Elsewhere], Exam],
        toolbox: Toolbox | None = None,
        actions: Sequence[Action] = (),
    ) -> None:
        self._life, self._options = life, options
        self._now = self._weighed_at = 0.0
        self._started = False
        self._forgetter, self._erasing = Forgetter(), False
        store = self._forgetter.register  # for every part that holds the user's words

        self._display = display = store(Display(life.observe, emit, lambda: self._now))
        self._model = model = store(ModelQueue(workers, partial(display.show, "error")))
        self._mind = mind = store(Mind(life, options.off, model, display.send, display.changed))
        self._state = mind.state
        steering.choose_at_start(mind, options.initiative, options.quiet_hours)

        late = store(LateAnswers(mind.state))
        self._jobs = jobs = store(
            Jobs(mind, toolbox or Toolbox(), model, workers.run, late.add, options.name)
        )
        say = partial(late.add, outside=False)
        self._day = day = store(Day(mind, options.calendars, workers.read_calendar, model, say))
        self._reasons = reasons = Reasons(mind, [*day.asked_for, jobs.results], day.unasked)
        undoing = store(Undoing(mind))
        parts = Parts(
            mind,
            day.reminders,
            day.lists,
            day.diary,
            day.focus,
            day.rehearsal,
            jobs,
            controls,
            undoing,
            self._switch_by_request,
        )
        self._reader = reader = store(Reader(mind, jobs, day, actions))
        self._doer = doer = store(Doer(parts, workers.run, model, late.add))

        self._briefing = briefing = store(Briefing(options, mind, model, reader, doer))
        idle = math.inf if "sleep" in options.off else options.idle
        self._sleep = sleep = store(Sleep(life, display.send, model, briefing.revise, idle, options.rest))
        self._exam = store(exam(life, model, workers.run))

        self._floor = floor = Floor(mind.state)
        self._addressing = addressing = store(Addressing(options.name, options.by_name))
        voice = workers if options.voiced else None
        self._talk = talk = store(Talk(floor, model, voice, display, briefing, addressing, mind))
        self._answering = answering = store(
            Answering(floor, talk, late, addressing, briefing, model, mind, reasons, reader, doer, jobs)
        )
        self._turns = Turns(
            floor, talk, answering, addressing, briefing, mind, sleep, display, options.drafts
        )
        self._views: dict[str, Callable[[], dict[str, object]]] = {
            "manner": partial(view.preferences, mind),
            "agenda": doer.shown,
            "attend": partial(view.listening, mind),
            "health": lambda: {"model_down": model.failing},
        }

    def handle(self, message: Message) -> None:
        talked_at, tick = self._state.talked_at, isinstance(message, Tick)
        self._pass_time(message.at)
        self._take_in(message)
        self._answering.follow()
        self._interject()
        self._talk.advance()
        if self._state.talked_at != talked_at:
            self._sleep.note_activity("it spoke")
        if self._floor.state is State.FREE and isinstance(message, Tick | Turn | Finished | Done):
            self._pay_what_is_owed()
        if self._floor.state is State.FREE and tick:
            self._use_the_silence()
        self._talk.advance()
        # Background calls start only on a tick, so that a reason to speak is looked for between any two.
        self._model.serve(self._least_urgent_call(), self._now, may_start_background=tick)
        self._show()

    def _pass_time(self, now: float) -> None:
        self._now = max(self._now, now)
        self._mind.pass_time(self._now)
        self._sleep.pass_time(self._now)
        if not self._started:  # only now does it know the time
            self._started = True
            self._mind.wake()
            self._forgetter.reload()

    # 1. Taking in what has happened

    def _take_in(self, message: Message) -> None:
        match message:
            case Tick():
                self._tick()
            case Speaking():
                self._turns.voice_began()
            case Partial(text=text) | Paused(text=text):
                self._turns.words_so_far(text, paused=isinstance(message, Paused))
            case NoWords():
                self._turns.voice_ended()
            case Turn(text=text, spoken=spoken):
                self._turns.take(text, spoken)
            case Wrote() | Finished():
                self._model.take(message, self._now)
            case Voiced() | Played():
                self._talk.sounded(message)
            case Done(then=then):
                then()
            case Steer():
                self._steer(message)
            case ByName(on=on):
                self._addressing.by_name = on
            case OffRecord(on=on) if on != self._life.off_record:
                self._switch_record(on)
            case Forgetting(done=done):
                self._erasing = not done
                self._forget(done)
            case _:
                self._notice(message)

    def _tick(self) -> None:
        if (jump := self._life.clock_jump(self._now)) > 0:
            self._state.reappear(jump)
            self._day.diary.read_again()
            self._sleep.note_activity("the computer woke")
        elif jump:
            self._day.reminders.keep_timers_running(jump)
        for part in self._mind, self._day, self._reasons, self._jobs, self._doer:
            part.tick()

    def _notice(self, message: Message) -> None:
        """What goes on at the desk, besides talk."""
        state, note_activity = self._state, self._sleep.note_activity
        match message:
            case Touched():
                state.touch()
            case Typing():
                state.typed_at = self._now
                note_activity("you began to type")
                if self._floor.state is State.CONSIDERING:
                    self._floor.end_line()
            case Expression(label=label):
                self._display.send("expression", label=label)
                self._mind.see(label)
                if label not in (None, "away"):
                    note_activity("your face changed")
            case Company(present=present):
                self._life.witness("perception", "company", {"present": present})
                state.company = present
                if present and (urge := self._talk.urge) and urge.personal and not urge.ignores_bars:
                    self._talk.cut()
            case Audience(present=present):
                state.attend(present)
                if present:
                    note_activity("you arrived")
                elif self._floor.spoken_line:
                    self._talk.cut()
            case Panel(open=is_open):
                state.panel = is_open
                if is_open:
                    note_activity("you opened the thoughts")
            case Noticed():
                self._mind.notice(message)
            case Relayed():
                note_activity("another program used the model")

    def _steer(self, change: Steer) -> None:
        """A control on one of the pages."""
        if change.name == "examine":
            return self._exam.begin() if change.value else self._exam.stop()
        if change.name == "not_now" and self._floor.line and self._floor.line.reason != "reply":
            self._talk.cut(dismissed=True)
        self._doer.steer(change, self._reader.table)
        steering.steer(self._mind, change)
        return self._jobs.steer(change)

    # 2. Speaking: first what cannot wait, then what is owed, and last whatever the silence calls for

    def _interject(self) -> None:
        verdict = self._reasons.to_cut_in()
        if verdict and self._floor.spoken_line:
            if not self._talk.yields_to(verdict.urge):
                return
            self._talk.cut()
        if verdict:
            self._remark(verdict)
        elif self._floor.state is State.LISTENING:
            self._mind.judge_turn()

    def _pay_what_is_owed(self) -> None:
        owed = self._talk.owed if self._talk.owes else None
        if owed and self._state.audience and (self._model.worth_trying(self._now) or not owed.more):
            self._talk.answer()

    def _use_the_silence(self) -> None:
        model = self._model
        working, model_up = model.holds(Priority.ERRAND, Priority.JOB), model.worth_trying(self._now)
        if self._life.state == "rest" and self._now - self._weighed_at < _WEIGH_AT_REST:
            return
        self._weighed_at = self._now
        self._notice_the_day()
        verdict = None if self._working_on_answer else self._reasons.to_break_silence()
        if verdict and (verdict.urge.pressing or (working and model_up)):
            self._remark(verdict)
        elif self._talk.owes or self._working_on_answer or model.holds(Priority.READ_AHEAD):
            return
        elif self._briefing.uncached and model_up:
            self._briefing.read_ahead()
        elif working:
            self._sleep.note_activity("it has work to do")
        elif not self._erasing:  # a dream or a thought could write the words again behind the eraser
            self._pass_the_time(verdict if model_up else None, model_up)

    def _notice_the_day(self) -> None:
        may = self._state.present and not (self._talk.owes or self._working_on_answer or self._erasing)
        if may and "initiative" not in self._options.off and (insight := self._day.noticing.fresh()):
            source = insight.source
            self._sleep.note_activity("it noticed something")
            self._life.begin("thought", "it noticed something in your day", source.moment)
            self._display.send("thought", text=insight.thought, source=source.shown, id=source.key)

    @property
    def _working_on_answer(self) -> bool:
        return self._jobs.answering or self._doer.consulting

    def _pass_the_time(self, verdict: Verdict | None, model_up: bool) -> None:
        """With nothing else to do, it sleeps, remarks on something, or thinks."""
        state, sleep, briefing = self._state, self._sleep, self._briefing
        watched = state.panel and state.silence < _WATCHED_FOR
        asleep = sleep.occupies(watched, _woken_by(verdict) if verdict else None, briefing.crowded)
        if asleep or not model_up or state.typing:
            return
        baseline = "initiative" in self._options.off
        if briefing.tidy():
            briefing.read_ahead()
        elif verdict:
            self._talk.remark(verdict)
        elif threshold.time_to_think(state, baseline) and sleep.can_think() and self._model.idle:
            self._think(baseline)

    def _remark(self, verdict: Verdict) -> None:
        self._sleep.note_activity(_woken_by(verdict))
        self._talk.remark(verdict)

    def _think(self, may_speak: bool) -> None:
        anything = self._state.panel or self._model.failing  # a thought also shows when the model is back
        source = None if may_speak else self._day.food_for_thought.take(anything)
        self._state.thought_at = self._now
        if not (source or may_speak):
            return None
        self._life.begin("thought", "it was quiet", source.moment if source else None)
        self._sleep.thinks()
        return self._talk.think(source) if source else self._talk.think_or_speak()

    # 3. Sharing out the model, and telling the pages

    def _least_urgent_call(self) -> Priority:
        """Background work gives way to the user at once."""
        floor, errand = self._floor.state, self._model.holds(Priority.ERRAND)
        if floor is State.SPEAKING and not (errand or self._state.typing or self._erasing):
            return Priority.SECOND_LOOK  # a line is written long before it has been spoken
        if floor is not State.FREE or self._talk.owes or self._state.typing:
            return Priority.READ_AHEAD
        if self._jobs.answering or self._erasing:
            return Priority.ERRAND
        return Priority.SECOND_LOOK if self._state.silence < _BEFORE_WORK else min(Priority)

    def _show(self) -> None:
        line = self._floor.line
        if line and line.begun and self._floor.state is not State.PAUSED:
            presence = "speaking"
        elif self._state.talking:
            presence = "listening"
        else:
            presence = "thinking" if line or self._jobs.answering or self._doer.busy else "idle"
        self._display.show("presence", presence)
        self._display.changed("health")
        self._display.refresh(self._views)
        while self._life.problems:
            self._display.show("error", self._life.problems.popleft())

    # The record, and forgetting

    def _switch_by_request(self, off: bool) -> None:
        if off != self._life.off_record:
            self._switch_record(off)
            self._display.send("record", off=off)

    def _switch_record(self, off: bool) -> None:
        self._talk.cut()
        self._sleep.clear()
        self._exam.stop("It stopped for going off the record. Ask again afterwards.")
        self._life.switch_record(off)
        if not off:  # what was said off the record is dropped, so that it cannot be repeated on it
            self._forget(done=True)

    def _forget(self, done: bool) -> None:
        """What is in mind goes before the files are rewritten, and what is left of it comes back after."""
        self._forgetter.clear()
        if done:
            self._forgetter.reload()
        else:  # a long rewrite must not hold up a timer; what is to be erased is withheld by the store
            self._mind.commitments.load()

    # For other threads, between messages

    def warm_up(self) -> list[Request]:
        """What the runner can read before anyone arrives."""
        return prompt.warm_up(self._briefing.material(), self._life.wall())

    def view(self) -> dict[str, object]:
        """The mind, for the inspection page."""
        extras = {"vitality": self._sleep.vitality, "examination": self._exam.shown()}
        reading = self._talk.owes or self._mind.plans.reading
        return view.whole(self._mind, self._reasons) | extras | {"reading": reading}


def _woken_by(verdict: Verdict) -> str:
    """A change of state is recorded even off the record, so this holds none of the user's words."""
    return f"it had an urge ({verdict.urge.reason.replace('_', '-')})"
