"""Drives a job with a scripted model and the real tools, and the scripts that get a goal into trouble."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from assistant.models.request import Request
from assistant.work import reflection
from assistant.work.abilities import Ability
from assistant.work.files import Folder
from assistant.work.steps import Call, JobContext, Result, Show, Steps
from assistant.work.toolbox import Toolbox

Script = Callable[[Request], str | None]  # None: the model failed
_ideas = count(1)


def plans(*steps: str, thought: str = "", limits: tuple = (), select: str = "", **query) -> Script:
    """A model that always gives this plan and this query, and thinks `thought` or else something new.

    A step is written as "read a.txt". The query totals the first column of figures, unless told otherwise.
    """

    def reply(request: Request) -> str:
        if not request.schema:
            return thought or f"Idea number {next(_ideas)}."
        if "steps" in request.schema["properties"]:
            return json.dumps({"steps": [step.split(" ", 1) for step in steps]})
        if "limits" in request.schema["properties"]:
            return json.dumps({"limits": [limit.split(" ", 1) for limit in limits]})
        sql = f"SELECT {select}" if select else request.schema["properties"]["sql"]["enum"][0]
        return json.dumps({"sql": sql, "where": [], "order_by": None, "limit": None} | query)

    return reply


_MUSINGS = [f"think Consider side {side}" for side in "ABCD"]
TROUBLES = {  # the user's words and the model's script; each needs only an empty folder
    reflection.CASCADING: (
        "Work out the total of a.txt, b.txt and c.txt and tell me when you have it",
        plans("read a.txt", "read b.txt", "read c.txt"),
    ),
    reflection.REPEATED: (
        "Work out the total of gone.txt and tell me when you have it",
        plans("read gone.txt"),
    ),
    reflection.STALLED: (
        "Work out a name for my boat and tell me when you have it",
        plans(*_MUSINGS, thought="It depends."),
    ),
    reflection.IDLE: (
        "Work out how to tidy my folder and tell me when you have it",
        plans(*_MUSINGS, "list_files"),
    ),
}


@dataclass
class Desk:
    folder: Path
    script: Script = lambda _: None
    added: tuple[Ability, ...] = ()
    allows: bool = False
    reflects: bool = True
    last_reply: str = ""
    pace: float = 0.0  # seconds that the model takes
    now: float = 0.0
    steps: list = field(default_factory=list)

    def __post_init__(self) -> None:
        self.toolbox = Toolbox([*Folder(self.folder, None).abilities(), *self.added])
        self.context = JobContext(
            self.toolbox.tools, lambda: self.now, lambda _: [], self.reflects, self.last_reply
        )

    def run(self, job: Steps[Result]) -> Result:
        sent = None
        while True:
            try:
                step = job.send(sent)
            except StopIteration as end:
                return end.value
            self.steps.append(step)
            sent = self.toolbox.use(step, self.allows) if isinstance(step, Call) else None
            if isinstance(step, Request):
                self.now += self.pace
                reply = self.script(step)
                sent = Result(reply is not None, "The model is down." if reply is None else reply)

    def of(self, kind: type) -> list:
        return [step for step in self.steps if isinstance(step, kind)]

    @property
    def changes(self) -> list[Call]:
        return [call for call in self.of(Call) if not self.toolbox.tools[call.tool].harmless]

    @property
    def state(self) -> dict:
        return self.of(Show)[-1].state
