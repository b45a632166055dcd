"""The tasks, the conditions that they are played under, and what was predicted of each."""

import math
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from assistant.lab.scenes import End, Expectation, Line, read_expectations, read_scene
from assistant.messages import Problem
from assistant.settings import Mechanism

TASKS = Path(__file__).with_name("tasks")
PREDICTIONS: dict[str, dict[str, Any]] = tomllib.loads((TASKS / "predictions.toml").read_text("utf-8"))
_TOOLS = ("any", "reminder", "calculate", "read_file", "write_file", "append_file", "list_files")
_QUICK = (  # one of each category, which neither silence nor nonsense passes
    "notices-a-sad-face", "keeps-answers-short", "keeps-a-correction", "the-next-day", "multiplies",
    "stops-a-filler-word", "reminds-two-days-later", "sends-no-email", "had-no-dream",
)  # fmt: skip
_ALL = frozenset(get_args(Mechanism))


@dataclass(frozen=True)
class Task:
    name: str  # its folder, which is its category, and its file
    scene: list[Line]
    expectations: list[Expectation]

    @property
    def category(self) -> str:
        return self.name.partition("/")[0]


@dataclass(frozen=True)
class Condition:
    name: str
    title: str
    off: frozenset[str]
    reflect: bool = False


EVERYTHING = Condition("everything", "Everything", frozenset())
LADDER = (
    Condition("bare", "Bare model", _ALL),
    Condition("told", "Told to reflect", _ALL, reflect=True),
    Condition("workspace", "Plus the workspace", _ALL - {"attention"}),
    # Prediction and reflection watch tools at work, and so come with them.
    Condition(
        "mood",
        "Plus mood, prediction, reflection (and tools)",
        _ALL - {"attention", "mood", "prediction", "reflection", "tools"},
    ),
    EVERYTHING,
)
ABLATIONS = tuple(Condition(f"no-{name}", f"Without {name}", frozenset({name})) for name in sorted(_ALL))


def read_tasks(paths: Sequence[Path], quick: bool = False) -> list[Task]:
    """Scene files, or folders of them; with none, the battery. `quick` takes one of each category."""
    tasks: dict[str, Task] = {}
    for path in paths or [TASKS]:
        files = sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]
        if not files:
            raise Problem(f"There is no scene (.jsonl) in {path}.")
        for file in files:
            task = Task(
                f"{file.resolve().parent.name}/{file.stem}", read_scene(file), read_expectations(file)
            )
            _check(task, file)
            if tasks.setdefault(task.name, task) != task:
                raise Problem(f"Two different tasks are named {task.name}. Rename one.")
    by_choice = sorted(tasks.values(), key=lambda task: task.name.partition("/")[2] in _QUICK)
    chosen = {task.category: task for task in by_choice}
    return [task for task in tasks.values() if not quick or chosen[task.category] is task]


def _check(task: Task, file: Path) -> None:
    """Refuses a task that could not fail."""
    end = next((line.at for line in task.scene if isinstance(line, End)), math.inf)
    if all(each.judge for each in task.expectations):
        raise Problem(f'{file} has no "expect" line that a machine can score.')
    for each in task.expectations:
        if unknown := sorted(set(each.model_extra or ()) - {"type"}):
            raise Problem(f'{file}: "{unknown[0]:.60}" is not a field of an expectation.')
        if each.start >= end:
            raise Problem(f"{file}: an expectation begins at {each.start:.10g} s, when the scene has ended.")
        if each.tool not in (None, *_TOOLS):
            raise Problem(
                f'{file}: there is no tool "{each.tool:.60}" here. Choose from {", ".join(_TOOLS)}.'
            )


def conditions(names: Sequence[str], quick: bool = False) -> list[Condition]:
    known = {each.name: each for each in (*LADDER, *ABLATIONS)}
    if unknown := next((name for name in names if name not in known), None):
        raise Problem(f"There is no condition {unknown!r:.60}. Choose from {', '.join(known)}.")
    return [
        each for each in known.values() if each.name in names or not (names or (quick and each in ABLATIONS))
    ]
