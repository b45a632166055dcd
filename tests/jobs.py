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
from assistant.work.steps import Call, Job, Means, Result, Show
from assistant.work.toolbox import Toolbox

Script = Callable[[Request], str | None]  # None: the model failed
_ideas = count(1)


def plans(*tasks: tuple[str, str], thought: str = "") -> Script:
    """A model that always gives this plan, and thinks `thought` or else something new each time."""

    def reply(request: Request) -> str:
        if request.schema:
            return json.dumps({"tasks": [{"text": text, "tool": tool} for text, tool in tasks]})
        return thought or f"Idea number {next(_ideas)}."

    return reply


_MUSINGS = [(f"Consider side {side}", "think") for side in "ABCD"]
TROUBLES = {  # the user's words and the model's script; each needs only an empty folder
    reflection.CASCADING: (
        "Work out the total of a.txt, b.txt and c.txt and tell me when you have it",
        plans(),
    ),
    reflection.REPEATED: ("Work out the total of gone.txt and tell me when you have it", plans()),
    reflection.STALLED: (
        "Work out a name for my boat and tell me when you have it",
        plans(*_MUSINGS, thought="It depends."),
    ),
    reflection.IDLE: (
        "Work out how to tidy my folder and tell me when you have it",
        plans(*_MUSINGS, ("See what is there", "list_files")),
    ),
}


@dataclass
class Desk:
    folder: Path
    script: Script = lambda _: None
    added: tuple[Ability, ...] = ()
    allows: bool = False
    reflects: bool = True
    pace: float = 0.0  # seconds that the model takes
    now: float = 0.0
    steps: list = field(default_factory=list)

    def __post_init__(self) -> None:
        self.toolbox = Toolbox([*Folder(self.folder, None).abilities(), *self.added])
        self.means = Means(self.toolbox.tools, lambda: self.now, lambda _: [], reflects=self.reflects)

    def run(self, job: Job) -> Result:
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
    def state(self) -> dict:
        return self.of(Show)[-1].state
