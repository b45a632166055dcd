"""`pipeup eval`: plays every task under every condition, and writes up the results."""

import json
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict
from datetime import datetime
from functools import cache
from importlib.metadata import version
from itertools import product
from pathlib import Path

from tqdm import tqdm

from assistant.conversation.workers import Model
from assistant.lab.evaluation import report
from assistant.lab.evaluation.answers import Answers
from assistant.lab.evaluation.battery import Condition, Task
from assistant.lab.evaluation.judge import Judge
from assistant.lab.evaluation.summary import Figures, summarise
from assistant.lab.evaluation.trial import play
from assistant.lab.replay import Parts
from assistant.loop import Options
from assistant.messages import Problem
from assistant.record.files import explained
from assistant.text.terminal import bar_interval, warn

_MOST_ROUNDS = 100

Named = tuple[Model, str]


class _Once:
    """Loads the embedding model once for all the trials."""

    def __init__(self, parts: Parts) -> None:
        self.embedder, self.hearing, self.sight = cache(parts.embedder), parts.hearing, parts.sight


def evaluate(
    tasks: Sequence[Task],
    conditions: Sequence[Condition],
    model: Named,
    parts: Parts,
    options: Options,
    out: Path,
    rounds: int = 1,
    judge: Named | None = None,
) -> Figures:
    """Of `options`, only what describes the model is used, so that nobody's settings sway the result."""
    if not 1 <= rounds <= _MOST_ROUNDS:
        raise Problem(f"Give --rounds a number from 1 to {_MOST_ROUNDS}.")
    options = Options(context=options.context, steerable=options.steerable, calls_tools=options.calls_tools)
    parts = _Once(parts)
    with explained(f"write to {out}"):
        out.mkdir(parents=True, exist_ok=True)
    with ExitStack() as exits:
        answers = exits.enter_context(closing(Answers(*model, out / "answers.sqlite")))
        ruler = judge and Judge(exits.enter_context(closing(Answers(*judge, out / "answers.sqlite"))))
        warn(f"Answers are kept in {out}. If this is stopped, the same command resumes it.")
        # A task's conditions are played together, since their prompts begin alike.
        plan = list(product(range(rounds), tasks, conditions))
        bar = exits.enter_context(
            tqdm(plan, "Evaluating", unit="trial", mininterval=bar_interval(), smoothing=0)
        )
        trials = [play(task, each, round, answers, parts, options, ruler) for round, task, each in bar]
    results = {
        "model": model[1],
        "judge": judge and judge[1],
        "pipeup": version("pipeup-assistant"),
        "time": datetime.now().astimezone().isoformat(timespec="seconds"),
        "rounds": rounds,
        "conditions": summarise(trials, conditions),
        "trials": [asdict(trial) for trial in trials],
    }
    with explained(f"write to {out}"):
        (out / "results.json").write_text(json.dumps(results), "utf-8")
        (out / "report.html").write_text(report.page(results), "utf-8", "replace")
    return results
