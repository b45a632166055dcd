"""The tasks, the conditions that they are played under, and what was predicted of each."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from assistant.evaluation.scenes import Expectation, Line, read_expectations, read_scene
from assistant.messages import Problem
from assistant.settings import Mechanism

TASKS = Path(__file__).with_name("tasks")
PREDICTIONS: dict[str, dict[str, Any]] = tomllib.loads((TASKS / "predictions.toml").read_text("utf-8"))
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
        "Plus mood, prediction, reflection",
        _ALL - {"attention", "mood", "prediction", "reflection", "tools"},
    ),
    EVERYTHING,
)
ABLATIONS = tuple(Condition(f"no-{name}", f"Without {name}", frozenset({name})) for name in sorted(_ALL))


def read_tasks(paths: Sequence[Path], quick: bool = False) -> list[Task]:
    """Scene files, or folders of them; with none, the battery. `quick` takes the first of each category."""
    tasks: dict[str, Task] = {}
    for path in paths or [TASKS]:
        files = sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]
        if not files:
            raise Problem(f"There is no scene (.jsonl) in {path}.")
        for file in files:
            task = Task(
                f"{file.resolve().parent.name}/{file.stem}", read_scene(file), read_expectations(file)
            )
            if not any(each.judge is None for each in task.expectations):
                raise Problem(f'{file} has no "expect" line that a machine can score.')
            if tasks.setdefault(task.name, task) != task:
                raise Problem(f"Two different tasks are named {task.name}. Rename one.")
    firsts = {task.category: task for task in reversed(tasks.values())}
    return [task for task in tasks.values() if not quick or firsts[task.category] is task]


def conditions(names: Sequence[str], quick: bool = False) -> list[Condition]:
    known = {each.name: each for each in (*LADDER, *ABLATIONS)}
    if unknown := next((name for name in names if name not in known), None):
        raise Problem(f"There is no condition {unknown!r:.60}. Choose from {', '.join(known)}.")
    return [
        each for each in known.values() if each.name in names or not (names or (quick and each in ABLATIONS))
    ]
