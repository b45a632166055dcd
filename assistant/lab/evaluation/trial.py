"""Plays one task under one condition, in a home of its own, and scores it."""

import hashlib
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from assistant.lab.evaluation import scoring
from assistant.lab.evaluation.answers import Answers
from assistant.lab.evaluation.battery import Condition, Task
from assistant.lab.evaluation.claims import Claim
from assistant.lab.evaluation.judge import Judge, Verdict
from assistant.lab.replay import Parts, Replay
from assistant.lab.scenes import furnished
from assistant.loop import Options
from assistant.messages import Event
from assistant.record.home import Home
from assistant.record.reading import entries
from assistant.work.files import Folder
from assistant.work.toolbox import Toolbox

_SHOWN = ("type", "at", "text", "label", "state", "reason", "utterance", "action", "outcome")


@dataclass(frozen=True)
class Trial:
    task: str
    condition: str
    round: int
    faults: tuple[str, ...]  # none, if it passed
    calls: int = 0
    unprompted: int = 0  # utterances that answered nothing
    trace: str = ""  # a digest of every prompt and line, which shows whether a switch changed anything
    reports: list[list[Claim]] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)


def play(
    task: Task,
    condition: Condition,
    round: int,
    answers: Answers,
    parts: Parts,
    options: Options,
    judge: Judge | None = None,
) -> Trial:
    events: list[Event] = []
    answers.begin(round)
    traces = _replay(
        task, answers, parts, replace(options, off=condition.off, reflect=condition.reflect), events
    )
    if answers.failure:
        raise answers.failure
    lines = [event for event in events if event["type"] == "say"]
    trace = repr((sorted(answers.asked.items()), [(line["at"], line["text"]) for line in lines]))
    judged = [each for each in task.expectations if each.judge]
    return Trial(
        task.name,
        condition.name,
        round,
        scoring.score(task.scene, task.expectations, events, traces).faults,
        answers.asked.total(),
        len({line["utterance"] for line in lines if line["reason"] != "reply"}),
        hashlib.sha256(trace.encode()).hexdigest()[:12],
        scoring.self_reports(task.scene, task.expectations, events, traces),
        [judge.rule(each, events, scoring.said(task.scene, each, events)) for each in judged if judge],
        [{name: event[name] for name in _SHOWN if name in event} for event in events],
    )


def _replay(
    task: Task, answers: Answers, parts: Parts, options: Options, events: list[Event]
) -> scoring.Traces:
    with (
        TemporaryDirectory() as place,
        Home(Path(place)) as home,
        furnished(task.scene) as folder,
        closing(Toolbox(Folder(folder, home.path).abilities() if folder else ())) as toolbox,
    ):
        replay = Replay(task.scene, answers, parts, options, home, events.append, toolbox)
        replay.run()
        began = replay.wall(0).timestamp()
        record = [
            {**entry, "at": round(datetime.fromisoformat(entry["t"]).timestamp() - began, 3)}
            for entry in entries(home.path)
        ]
        files = [path for path in folder.iterdir() if path.is_file()] if folder else []
        return scoring.Traces(record, {path.name: path.read_text("utf-8", "replace") for path in files})
