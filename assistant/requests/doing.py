"""The one place that applies calls. Each is done, told as a `did` event, and read back from the store."""

import logging
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from typing import Any

from assistant.day import lists, reminders
from assistant.initiative.commitment_kinds import ListItem, Session
from assistant.initiative.commitments import Alarm, Kept
from assistant.memory.recollection import Recollection
from assistant.messages import Elsewhere, Problem, Steer
from assistant.models.queue import ModelCall, ModelQueue, Priority, Reply
from assistant.remembering.grounding import only_states
from assistant.requests.actions.talk import undone
from assistant.requests.actions.today import tick_off
from assistant.requests.calls import Table
from assistant.requests.context import Context, Parts
from assistant.requests.questions import Open, declines, settled
from assistant.requests.table import (
    Action,
    Call,
    Consult,
    Did,
    Hint,
    Outcome,
    Question,
    Slow,
    failed,
    in_order,
)
from assistant.requests.ticking import Ticking
from assistant.requests.undoing import State
from assistant.times.moments import when

# Takes a line that comes after the turn, whether it is outside content, its question, its sources and a hint.
Late = Callable[[str, bool, str, tuple[Recollection, ...], str], None]

_ANSWER_WITHIN = 120.0  # seconds for which a question stays open
_TOLD_SET = 6  # reminders that the model is told of
_BARE = 10  # words of a request that can hardly hold anything else
_ONLY_ASK = ("calculate", "agenda", "timer", "list_read", "list_has")  # however long they are
_MAY_BE_MISREAD = ("agenda", "calculate")  # "the sweep comes on Friday" must not be lost as a question
_KEPT_ELSEWHERE = ("remind", "move", "cancel", "list_add", "list_remove", "quiet", "forget")  # events
_BACK_ON = Call("record", {"switch": "on"})


@dataclass
class Readback:
    """What is to be said for a turn's calls."""

    lines: list[str] = field(default_factory=list)
    more: bool = False  # the model has still to answer
    part: str = ""  # of the turn that it is to answer, if not all
    hint: str = ""  # a note for that answer
    must_be_heard: bool = False
    outside: bool = False
    asks: str = ""  # the line that holds the open question
    sources: tuple[Recollection, ...] = ()


class Doer:
    def __init__(self, parts: Parts, elsewhere: Elsewhere, model: ModelQueue, late: Late) -> None:
        self._parts, self._mind, self._elsewhere, self._late = parts, parts.mind, elsewhere, late
        self._model = model
        self._consulting: dict[Consult, ModelCall] = {}
        self._ticking = Ticking(parts, model, self._tick_off)
        self._consulted_on = ""  # the last turn that was applied, if the model was consulted for it
        self._turns, self._question_ids = count(), count(1)
        self._turn, self._last_line = 0, ""
        self._open: Open | None = None
        self._heard: deque[str] = deque(["", ""], maxlen=2)  # the last turn, and this one
        self._slow = 0  # actions that are still running elsewhere

    def clear(self) -> None:
        """Lets go of all the user's words."""
        self._drop([*self._consulting])
        self._ticking.clear()
        self._heard.extend(["", ""])
        self._open, self._last_line, self._consulted_on = None, "", ""

    def hear(self, text: str) -> None:
        """Whatever else a turn asks for, it may say that a task is done."""
        self._ticking.hear(text)
        self._heard.append(text)

    def tick(self) -> None:
        self._ticking.tick()
        if self._open and not self.question:
            self.move_on()

    @property
    def open(self) -> Open | None:
        return self._open if self._open and self._mind.state.now - self._open.at < _ANSWER_WITHIN else None

    @property
    def question(self) -> Question | None:
        return self.open.question if self.open else None

    @property
    def busy(self) -> bool:
        return bool(self._slow or self.consulting)

    @property
    def consulting(self) -> bool:
        return bool(self._consulting) or self._parts.rehearsal.asking

    def move_on(self) -> None:
        """They talked of something else, so a later "yes" must not answer the open question."""
        self._consulted_on = ""
        if self._open:
            self._open = None
            self._mind.changed("agenda")

    def apply(self, table: Table, made: Sequence[Call], said: str, last_line: str, asked: bool) -> Readback:
        """`asked` says that the open question, if there is one, is the last thing that they heard."""
        reply, was_open = Readback(), self.open
        self._open, self._turn, self._last_line = None, next(self._turns), last_line
        self._mind.changed("agenda")
        if self._mind.life.off_record and _BACK_ON in made and len(made) > 1:
            self._run(table["record"], _BACK_ON, "", reply)  # the rest would put this turn on the record
            reply.lines.append("Please ask me for the rest again.")
            return reply
        bare = len(said.split()) <= _BARE or all(call.name in _ONLY_ASK for call in made)
        if all(call.name in _MAY_BE_MISREAD for call in made) and only_states(said):
            bare = False
        if bare and all(_tells_nothing(table[call.name]) for call in made) and said:
            self._mind.life.only_asked()
        elif said and all(table[call.name].event in _KEPT_ELSEWHERE and call.name != "note" for call in made):
            self._mind.life.requested()
        for call in made:
            if was_open and (call.name == "repeat" or (call.name == "yes" and not asked)):
                self._open, reply.asks = replace(was_open, at=self._mind.state.now), was_open.line
                reply.lines.append(was_open.line)
            elif was_open and (whole := settled(table, was_open.question, call, self._mind.time)):
                self._run(table[whole.name], whole, f"{was_open.said} {said}", reply)
                was_open = None
            elif was_open and declines(was_open.question, call):
                reply.lines.append("Okay, I'll leave it.")
            else:
                self._run(table[call.name], call, said, reply)
        self._consulted_on = said if any(not each.stands for each in self._consulting) else ""
        if not (reply.lines or self.busy or self._parts.jobs.answering):
            reply.more = True
        return reply

    def steer(self, change: Steer, table: Table) -> None:
        """A click on the page. Only the answer to a question is spoken of."""
        self._turn = next(self._turns)
        if change.name == "undo":
            self._tell(table["undo"], undone(self._context(""), str(change.value)), "", None, Readback())
        elif change.name in ("allow", "refuse") and self.question and self._open:
            if self._open.id == change.value:
                answer = Call("yes" if change.name == "allow" else "no")
                self._say_late(self.apply(table, [answer], "", self._last_line, asked=True))
        elif change.name == "remove":
            self._remove(str(change.value))

    def shown(self) -> dict[str, Any]:
        """Its share of the `agenda` event."""
        parts, question = self._parts, self.question
        asking = [{"id": self._open.id, "text": question.on_page}] if self._open and question else []
        jobs = parts.jobs.shown()
        return {
            **jobs,
            **parts.diary.shown(),
            **parts.focus.shown(),
            "reminders": parts.reminders.shown(),
            "lists": parts.lists.shown(),
            "questions": [*(each for each in asking if each["text"]), *jobs["questions"]],
        }

    def what_is_set(self) -> str:
        """In a few words for the model. It changes only when something is set or ends."""
        mind, parts = self._mind, self._parts
        alarms = sorted((each.value for each in parts.reminders.waiting), key=lambda each: each.due)
        things = [f"{reminders.name(a.reminder)} at {when(a.due, mind.time)}" for a in alarms[:_TOLD_SET]]
        things += map(lists.title, parts.lists.names[:_TOLD_SET])
        things += ["a focus session"] * bool(parts.focus.running)
        return ", ".join(things + ["quiet"] * (mind.preferences.quiet_until > mind.time.timestamp()))

    def _remove(self, id: str) -> None:
        undoing, commitments = self._parts.undoing, self._mind.commitments
        before, kept = undoing.state(), next((each for each in commitments.all if str(each.id) == id), None)
        if kept and isinstance(kept.value, Alarm):
            commitments.remove(kept.id)
            action, text = "cancel", f"Cancelled your {reminders.name(kept.value.reminder)}"
        elif kept and isinstance(kept.value, ListItem):
            self._parts.lists.remove(kept)
            action, text = "list_remove", f"Took {kept.value.text} off your {lists.title(kept.value.list)}"
        elif kept and isinstance(kept.value, Session):
            commitments.remove(kept.id)
            action, text = "cancel", "Ended the focus session"
        else:
            return
        self._mind.life.resume(kept.moment)  # so that this is forgotten with the words that set it
        self._mind.send(
            "did", action=action, outcome="done", text=text, id=undoing.note(text, before, self._turn)
        )

    def _context(self, said: str) -> Context:
        return Context(
            **vars(self._parts),
            said=said,
            last_line=self._last_line,
            turn_before=self._consulted_on,
            said_before=self._heard[0],
        )

    def _run(self, row: Action, call: Call, said: str, reply: Readback) -> None:
        if row.name == "answer":
            reply.more, reply.part = True, call.arguments.get("question", "")
            return
        before = self._parts.undoing.state()
        if row.needs in self._mind.off:
            # The model may still manage it by itself, and would not try after a flat refusal.
            outcome: Outcome = failed(f"I can't promise that: I was started with {row.needs} switched off.")
        else:
            outcome = _guarded(lambda: row.run(self._context(said), *in_order(row, call)))
        if row.tools or row.plugin:
            self._parts.undoing.note_final()
        if isinstance(outcome, Slow):
            self._slow += 1
            self._elsewhere(outcome.work, partial(self._ended, outcome, row, said))
        elif isinstance(outcome, Consult):
            self._drop([each for each in self._consulting if not each.stands])
            self._consult(outcome, row, said)
        elif isinstance(outcome, Hint):
            reply.more, reply.hint = True, outcome.text
        elif outcome:
            self._tell(row, outcome, said, self._undo_id(row, outcome, before), reply)

    def _undo_id(self, row: Action, did: Did, before: State) -> str | None:
        undoable = did.outcome == "done" and row.event not in ("", "record") and not did.undid
        meant_to_change = row.event in ("list_add", "focus")
        return self._parts.undoing.note(did.text, before, self._turn, meant_to_change) if undoable else None

    def _drop(self, consults: list[Consult]) -> None:
        for each in consults:
            self._model.cancel(self._consulting.pop(each))

    def _tick_off(self, finished: list[Kept[Any]]) -> None:
        reply, self._turn = Readback(), next(self._turns)  # so that "undo that" takes nothing older with it
        self._run(tick_off, Call("tick_off", {"ids": tuple(str(each.id) for each in finished)}), "", reply)
        self._say_late(reply)

    def _ended(self, slow: Slow, row: Action, said: str, work: Future[Any]) -> None:
        self._slow -= 1
        reply = Readback()
        self._tell(row, _guarded(lambda: slow.then(work.result())), said, None, reply)
        self._say_late(reply)

    def _consult(self, consult: Consult, row: Action, said: str) -> None:
        then = partial(self._consulted, consult, row, said)
        self._consulting[consult] = self._model.ask(consult.request, Priority.ERRAND, then)

    def _consulted(self, consult: Consult, row: Action, said: str, answer: Reply) -> None:
        del self._consulting[consult]
        reply, before = Readback(), self._parts.undoing.state()
        outcome = _guarded(lambda: consult.then("" if answer.error else answer.text))
        if isinstance(outcome, Consult):
            self._consult(outcome, row, said)
        elif isinstance(outcome, Did):
            self._tell(row, outcome, said, self._undo_id(row, outcome, before), reply)
        elif isinstance(outcome, Hint):
            reply.hint = outcome.text
        reply.more = outcome is None or bool(reply.hint)
        self._say_late(reply)

    def _say_late(self, reply: Readback) -> None:
        if reply.lines or reply.more:
            self._late(" ".join(reply.lines), reply.outside, reply.asks, reply.sources, reply.hint)

    def _tell(self, row: Action, did: Outcome, said: str, id: str | None, reply: Readback) -> None:
        if not isinstance(did, Did):
            return
        if did.question and self._open:  # one question at a time, or an answer could go to the wrong one
            did = failed("I haven't done the other one, so ask me for that again afterwards.")
        if did.question:
            number, reply.asks = next(self._question_ids), did.line
            self._open = Open(did.question, f"q{number}", self._mind.state.now, said, did.line)
            self._mind.changed("agenda")
        if row.event:
            extra: dict[str, object] = {"id": id} if id else {"undid": [*did.undid]} if did.undid else {}
            self._mind.send("did", action=row.event, outcome=did.outcome, text=did.text, **extra)
        if did.line not in reply.lines:
            reply.lines.append(did.line)
        reply.must_be_heard |= did.must_be_heard
        reply.outside |= did.outside
        reply.sources += did.sources


def _tells_nothing(row: Action) -> bool:
    """ "Set a timer" is no fact of their life, but the subject of a reminder or a note may be."""
    return bool(row.event) and row.name not in ("remind", "note", "crisis")


def _guarded(run: Callable[[], Outcome]) -> Outcome:
    try:
        return run()
    except Problem as problem:
        return failed(str(problem))
    except Exception:  # a bug in one action must not leave the turn unanswered
        logging.getLogger("pipeup").exception("An action failed.")
        return failed("Something went wrong with that, so it may not be done.")
