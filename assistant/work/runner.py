"""Drives jobs a step at a time: to the model when it is free, to a tool, or to the user for a yes."""

import json
import logging
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import count

from assistant.initiative.attention import Item
from assistant.initiative.mind import Mind
from assistant.messages import Elsewhere
from assistant.models.queue import ModelCall, ModelQueue, Priority, Reply
from assistant.models.request import Request
from assistant.work import prediction
from assistant.work.steps import Call, Fields, Job, Result, Show
from assistant.work.toolbox import Toolbox

_FINISHED_KEPT = 5
_YES_WITHIN = 600.0  # seconds
_RECORDED = 500  # characters of a result
_OWN_AN_HOUR = 6  # things done unprompted: goals begun, and their tool calls
_HOUR = 3600.0


@dataclass(eq=False)
class Piece:
    """One errand, goal or ponder."""

    kind: str
    text: str
    job: Job
    moment: str | None  # in the record, of the turn that asked for it
    asked_at: float | None  # Unix seconds; None for a goal of its own
    tool: str = ""  # an errand's
    swayed: bool = False  # a model that had read outside content asked for it
    id: int = 0
    status: str = "running"
    state: Fields = field(default_factory=dict)
    step: Request | Call | None = None  # what it is waiting on
    asking: ModelCall | None = None  # its place in the model's queue
    question: str = ""
    question_id: str = ""  # its own, so that a late yes cannot allow the next question
    since: float = 0.0  # when it began, or asked its question
    expected: prediction.Expectation | None = None
    acted: bool = False
    outcome: str = ""

    @property
    def own(self) -> bool:
        return self.asked_at is None

    @property
    def live(self) -> bool:
        return self.status in ("running", "waiting")


class Work:
    def __init__(
        self,
        mind: Mind,
        toolbox: Toolbox,
        model: ModelQueue,
        elsewhere: Elsewhere,
        changed: Callable[[Piece, Result | None], None],
    ) -> None:
        """`changed` is told of each new state or question, and given the outcome at the end."""
        self.pieces: list[Piece] = []
        self._mind, self._toolbox, self._model = mind, toolbox, model
        self._elsewhere, self._changed = elsewhere, changed
        self._ids = count(1)

    @property
    def live(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.live]

    def start(self, piece: Piece) -> None:
        piece.id, piece.since = next(self._ids), self._mind.state.now
        finished = [each for each in self.pieces if not each.live]
        self.pieces = [each for each in self.pieces if each not in finished[:-_FINISHED_KEPT]] + [piece]
        self._resume(piece, None)

    def clear(self) -> None:
        for piece in self.pieces:
            self._model.cancel(piece.asking)
        self.pieces = []

    def decide(self, id: str, allowed: bool) -> None:
        for piece in self.live:
            if piece.question_id == id and piece.question and isinstance(piece.step, Call):
                self._mind.life.witness("world", "allowed" if allowed else "refused", {}, piece.moment)
                piece.status, piece.question = "running", ""
                self._mind.changed("agenda")
                if allowed:
                    self._call(piece, piece.step, allowed=True)
                else:
                    self._resume(piece, Result(False, "I didn't get your yes, so I left it."))

    def cancel(self, piece: Piece) -> None:
        piece.job.close()
        self._model.cancel(piece.asking)
        self._mind.changed("agenda")
        piece.status, piece.step, piece.question = "cancelled", None, ""
        self._changed(piece, None)

    def tick(self) -> None:
        for piece in self.live:
            if piece.question and self._mind.state.now - piece.since > _YES_WITHIN:
                self.decide(piece.question_id, allowed=False)

    def may_act_alone(self) -> bool:
        """Takes one from the hour's budget, if there is one left."""
        preferences, now = self._mind.preferences, self._mind.time.timestamp()
        preferences.acted = [at for at in preferences.acted if abs(now - at) < _HOUR]
        if may := len(preferences.acted) < _OWN_AN_HOUR:
            preferences.acted.append(now)
            self._mind.save()
        return may

    def _replied(self, piece: Piece, reply: Reply) -> None:
        self._resume(piece, Result(not reply.error, reply.error or reply.text))

    def _resume(self, piece: Piece, result: Result | None) -> None:
        self._mind.changed("agenda")
        try:
            step = piece.job.send(result)
            while isinstance(step, Show):
                self._show(piece, step)
                step = piece.job.send(None)
        except StopIteration as end:
            return self._finish(piece, end.value)
        except Exception:  # a bug in a job must not leave the user waiting for good
            logging.getLogger("pipeup").exception("A job failed.")
            return self._finish(piece, Result(False, "Something went wrong with that, so I stopped."))
        piece.step = step = replace(step, swayed=True) if piece.swayed and isinstance(step, Call) else step
        if not isinstance(step, Call):
            priority = Priority.ERRAND if piece.kind == "errand" else Priority.JOB
            rank = piece.state.get("priority", 0.5), -piece.id
            piece.asking = self._model.ask(step, priority, partial(self._replied, piece), rank=rank)
            return None
        tool = self._toolbox.tools.get(step.tool)
        if piece.own and not (tool and tool.harmless and self.may_act_alone()):
            return self._resume(piece, Result(False, "I may not do that unasked."))
        if question := self._toolbox.question(step):
            piece.status, piece.question, piece.since = "waiting", question, self._mind.state.now
            piece.question_id = str(next(self._ids))
            return self._changed(piece, None)
        return self._call(piece, step, allowed=False)

    def _show(self, piece: Piece, step: Show) -> None:
        piece.state = json.loads(json.dumps(step.state))  # the job goes on changing its own
        self._mind.life.witness("judgment", "step", {"phase": step.phase, "text": step.text}, piece.moment)
        self._mind.send("step", work=str(piece.id), phase=step.phase, text=step.text)
        self._changed(piece, None)

    def _call(self, piece: Piece, call: Call, allowed: bool) -> None:
        tool, content = self._toolbox.tools.get(call.tool), {"tool": call.tool, "arguments": call.arguments}
        predicts = tool and "prediction" not in self._mind.off
        piece.expected, piece.acted = prediction.expect(tool, call) if tool and predicts else None, True
        content |= {"expects": asdict(piece.expected)} if piece.expected else {}
        self._mind.life.witness("action", "call", content, piece.moment)
        quick = bool(tool and tool.harmless) and call.tool != "look"  # which waits for the model
        self._elsewhere(partial(self._toolbox.use, call, allowed), partial(self._used, piece, call), quick)

    def _used(self, piece: Piece, call: Call, done: Future[Result]) -> None:
        if piece not in self.live:
            return
        mind, result = self._mind, done.result()
        result = replace(
            result, surprise=prediction.surprise(piece.expected, result) if piece.expected else ""
        )
        content = {"tool": call.tool, **asdict(result), "text": result.text[:_RECORDED]}
        mind.life.witness("world", "result", content, piece.moment)
        if result.surprise:
            text = f"your {call.tool} tool did not do as expected: {result.surprise}"
            mind.workspace.add(Item("result", text, mind.state.now, urgency=0.8, emotion=0.5))
            mind.mood.move(0.3, confidence=0.2, arousal=0.8)
        self._resume(piece, result)

    def _finish(self, piece: Piece, outcome: Result) -> None:
        piece.status, piece.step, piece.outcome = "done" if outcome.ok else "failed", None, outcome.text
        self._changed(piece, outcome)
