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
from assistant.work.steps import Call, Fields, Result, Show, Steps
from assistant.work.toolbox import Toolbox

_FINISHED_KEPT = 5
_YES_WITHIN = 600.0  # seconds
_MODEL_WITHIN = 600.0  # seconds for which a job waits for a model that is down
_RECORDED = 500  # characters of a result
_OWN_AN_HOUR = 6  # things done unprompted: goals begun, and their tool calls
_HOUR = 3600.0


@dataclass(eq=False)
class Job:
    """One errand, goal or ponder."""

    kind: str
    text: str
    steps: Steps[Result]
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
    down_since: float | None = None  # when the model began to fail it
    expected: prediction.Expectation | None = None
    acted: bool = False
    outcome: str = ""

    @property
    def own(self) -> bool:
        return self.asked_at is None

    @property
    def live(self) -> bool:
        return self.status in ("running", "waiting")


class Runner:
    def __init__(
        self,
        mind: Mind,
        toolbox: Toolbox,
        model: ModelQueue,
        elsewhere: Elsewhere,
        changed: Callable[[Job, Result | None], None],
    ) -> None:
        """`changed` is told of each new state, question or wait, and given the outcome at the end."""
        self.jobs: list[Job] = []
        self._mind, self._toolbox, self._model = mind, toolbox, model
        self._elsewhere, self._changed = elsewhere, changed
        self._ids = count(1)

    @property
    def live(self) -> list[Job]:
        return [job for job in self.jobs if job.live]

    def start(self, job: Job) -> None:
        job.id, job.since = next(self._ids), self._mind.state.now
        finished = [each for each in self.jobs if not each.live]
        self.jobs = [each for each in self.jobs if each not in finished[:-_FINISHED_KEPT]] + [job]
        self._resume(job, None)

    def clear(self) -> None:
        for job in self.jobs:
            self._model.cancel(job.asking)
        self.jobs = []

    def decide(self, id: str, allowed: bool) -> None:
        for job in self.live:
            if job.question_id == id and job.question and isinstance(job.step, Call):
                self._mind.life.witness("world", "allowed" if allowed else "refused", {}, job.moment)
                job.status, job.question = "running", ""
                self._mind.changed("agenda")
                if allowed:
                    self._call(job, job.step, allowed=True)
                else:
                    self._resume(job, Result(False, "I didn't get your yes, so I left it."))

    def cancel(self, job: Job) -> None:
        job.steps.close()
        self._model.cancel(job.asking)
        self._mind.changed("agenda")
        job.status, job.step, job.question = "cancelled", None, ""
        self._changed(job, None)

    def tick(self) -> None:
        for job in self.live:
            if job.question and self._mind.state.now - job.since > _YES_WITHIN:
                self.decide(job.question_id, allowed=False)

    def may_act_alone(self) -> bool:
        """Takes one from the hour's budget, if there is one left."""
        preferences, now = self._mind.preferences, self._mind.time.timestamp()
        preferences.acted = [at for at in preferences.acted if abs(now - at) < _HOUR]
        if may := len(preferences.acted) < _OWN_AN_HOUR:
            preferences.acted.append(now)
            self._mind.save()
        return may

    def _replied(self, job: Job, reply: Reply) -> None:
        now, down_since = self._mind.state.now, job.down_since
        job.down_since = None if not reply.error else now if down_since is None else down_since
        waits = job.down_since is not None and now - job.down_since < _MODEL_WITHIN and not reply.too_long
        if waits and isinstance(job.step, Request):
            self._ask(job, job.step)  # the queue waits longer after each failure
            self._changed(job, None)
        else:
            self._resume(job, Result(not reply.error, reply.error or reply.text))

    def _ask(self, job: Job, request: Request) -> None:
        priority = Priority.ERRAND if job.kind == "errand" else Priority.JOB
        rank = job.state.get("priority", 0.5), -job.id
        job.asking = self._model.ask(request, priority, partial(self._replied, job), rank=rank)

    def _resume(self, job: Job, result: Result | None) -> None:
        self._mind.changed("agenda")
        try:
            step = job.steps.send(result)
            while isinstance(step, Show):
                self._show(job, step)
                step = job.steps.send(None)
        except StopIteration as end:
            return self._finish(job, end.value)
        except Exception:  # a bug in a job must not leave the user waiting for good
            logging.getLogger("pipeup").exception("A job failed.")
            return self._finish(job, Result(False, "Something went wrong with that, so I stopped."))
        job.step = step = replace(step, swayed=True) if job.swayed and isinstance(step, Call) else step
        if not isinstance(step, Call):
            return self._ask(job, step)
        tool = self._toolbox.tools.get(step.tool)
        if job.own and not (tool and tool.harmless and self.may_act_alone()):
            return self._resume(job, Result(False, "I may not do that unasked."))
        if question := self._toolbox.question(step):
            job.status, job.question, job.since = "waiting", question, self._mind.state.now
            job.question_id = str(next(self._ids))
            return self._changed(job, None)
        return self._call(job, step, allowed=False)

    def _show(self, job: Job, step: Show) -> None:
        if job.kind == "errand":  # it is over too soon to be worth drawing
            return
        job.state = json.loads(json.dumps(step.state))  # the job goes on changing its own
        self._mind.life.witness("judgment", "step", {"phase": step.phase, "text": step.text}, job.moment)
        self._mind.send("step", work=str(job.id), phase=step.phase, text=step.text)
        self._changed(job, None)

    def _call(self, job: Job, call: Call, allowed: bool) -> None:
        tool, content = self._toolbox.tools.get(call.tool), {"tool": call.tool, "arguments": call.arguments}
        predicts = tool and "prediction" not in self._mind.off
        job.expected, job.acted = prediction.expect(tool, call) if tool and predicts else None, True
        content |= {"expects": asdict(job.expected)} if job.expected else {}
        self._mind.life.witness("action", "call", content, job.moment)
        quick = bool(tool and tool.harmless) and call.tool != "look"  # which waits for the model
        self._elsewhere(partial(self._toolbox.use, call, allowed), partial(self._used, job, call), quick)

    def _used(self, job: Job, call: Call, done: Future[Result]) -> None:
        if job not in self.live:
            return
        mind, result = self._mind, done.result()
        result = replace(result, surprise=prediction.surprise(job.expected, result) if job.expected else "")
        content = {"tool": call.tool, **asdict(result), "text": result.text[:_RECORDED]}
        mind.life.witness("world", "result", content, job.moment)
        if result.surprise:
            text = f"your {call.tool} tool did not do as expected: {result.surprise}"
            mind.workspace.add(Item("result", text, mind.state.now, urgency=0.8, emotion=0.5))
            mind.mood.move(0.3, confidence=0.2, arousal=0.8)
        self._resume(job, result)

    def _finish(self, job: Job, outcome: Result) -> None:
        job.status, job.step, job.outcome = "done" if outcome.ok else "failed", None, outcome.text
        self._changed(job, outcome)
